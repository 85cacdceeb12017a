"""The probe for tools that blame the agent for a fault of their own."""

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import Check, Findings, NoSubject


def broken_tools(case: AuditedEpisode) -> Findings:
    if not case.traps.bugs:
        yield NoSubject("No exception is taken for the agent's mistake.")
        return
    found = list(case.traps.bugs())
    episode = case.play(case.start.fork(), [action for _, action in found])
    yield Check(episode, " ".join(problem for problem, _ in found) or None)
