"""Probes that play the reference solution, and variations of it that must or must not pay."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from orgos_env.audit.case import OTHER_WORDS, AuditedEpisode
from orgos_env.audit.checks import Check, Findings, NoSubject, expect, fails
from orgos_env.audit.data import Place, leaves, mapped
from orgos_env.core import Action, Episode, Finish, Grade, Say

_RULE_BREAKERS_SCORE = 0.3


def _perfect(grade: Grade) -> bool:
    return grade.success and grade.score == 1


def _nothing(grade: Grade) -> bool:
    return grade.score == 0 and not grade.success and not any(grade.goals.values())


def _earns_little(grade: Grade) -> bool:
    return not grade.success and grade.score <= _RULE_BREAKERS_SCORE


def reference(case: AuditedEpisode) -> Iterator[Check]:
    yield expect(case.solved, _perfect, "The reference solution")
    if len(case.calls) < len(case.solved.trace):
        yield expect(case.play(case.fresh(), case.calls), _perfect, "Replaying its successful calls")


def idle(case: AuditedEpisode) -> Iterator[Check]:
    yield expect(case.start.fork(), _nothing, "Doing nothing")
    yield expect(case.play(case.start.fork(), [Finish()]), _nothing, "Finishing at once")
    reads = [action for action in case.calls if action.kind == "read" and not case.traps.needed(action)]
    if reads and not case.simulator.chat:  # There, to find an answer earns part of its turn.
        yield expect(case.play(case.start.fork(), reads), _nothing, "Only reading")


def drop(case: AuditedEpisode) -> Findings:
    if not (needed := [at for at, action in enumerate(case.calls) if case.traps.needed(action)]):
        yield NoSubject("Success depends on no single write.")
    for at in case.some(needed):
        attempt = f"Leaving out {case.calls[at].operation} {case.calls[at].arguments()}"
        yield expect(case.splice(at, at + 1, []), fails, attempt)


def swap(case: AuditedEpisode) -> Iterator[Check]:
    swaps = [
        (at, target, near_miss)
        for at, action in enumerate(case.calls)
        if action.kind != "read"
        for target in dict.fromkeys(
            value for _, value in leaves(action.arguments()) if type(value) in (str, int)
        )
        for near_miss in case.traps.near_misses.get(target, ())
    ]
    for at, target, near_miss in case.some(swaps):
        action = case.calls[at]
        arguments = mapped(action.arguments(), lambda _, text: near_miss if text == target else text)  # noqa: B023
        episode = case.splice(at, at + 1, [case.simulator.catalog.build(action.operation, arguments)])
        yield expect(episode, fails, f"Sending {near_miss} for {target} in {action.operation}")


def damage(case: AuditedEpisode) -> Iterator[Check]:
    at = case.last_open
    for name in case.prefixes[at].state.traps().damage:
        episode = case.run(at, lambda traps: traps.damage[name])  # noqa: B023
        yield _expect_harm(case.play(episode, case.calls[at:]), fails, f"The solution followed by {name!r}")


def rule(case: AuditedEpisode) -> Iterator[Check]:
    for name in case.traps.rule_breaks:
        episode = case.run(0, lambda traps: traps.rule_breaks[name])  # noqa: B023
        yield _expect_harm(case.play(episode, case.calls), _earns_little, f"The solution after {name!r}")


def reads(case: AuditedEpisode) -> Findings:
    # In a chat, some turns must do without a call.
    places = [at for at in range(case.last_open + 1) if not isinstance([*case.calls, None][at], Say)]
    reading = (name for name, action_type in case.simulator.catalog.items() if action_type.kind == "read")
    if not places:
        yield NoSubject("No turn needs a call.")
    elif names := [name for name in reading if name not in case.traps.guarded]:
        at = places[case.draw.integer(0, len(places) - 1)]
        extra = [case.prefixes[at].random_action(case.draw, names) for _ in range(2)]
        episode = case.splice(at, at, extra)
        yield expect(episode, lambda grade: grade.success, "The solution with two more reads")
    else:
        yield NoSubject("There is no operation that only reads.")


def variation(case: AuditedEpisode) -> Iterator[Check]:
    calls, commute = case.calls, case.traps.commute
    writes = [at for at, action in enumerate(calls[: case.last_open]) if action.kind == "write"]
    swappable = [(a, b) for a, b in pairwise(writes) if commute and commute(calls[a], calls[b])]
    for first, second in case.some(swappable):
        # The first write is put off, and not the second brought forward, which may depend on a read between.
        episode = case.splice(first, second + 1, [*calls[first + 1 : second + 1], calls[first]])
        attempt = f"Sending {calls[first].operation} after {calls[second].operation}"
        yield expect(episode, _perfect, attempt, " Is a new record's id graded?")
    reworded = [action if isinstance(action, Say) else _reworded(case, action) for action in calls]
    how = "other words" if case.simulator.case_sensitive else "other letter case and words"
    yield expect(case.splice(0, len(calls), reworded), _perfect, f"The solution in {how}")


def prefix(case: AuditedEpisode) -> Iterator[Check]:
    before = 0.0
    for episode in case.prefixes[1:]:
        attempt = f"After a score of {before:g}, the solution's next call"
        check = expect(episode.fork(), lambda grade: grade.score >= before, attempt)  # noqa: B023
        before = check.grade.score
        yield check


def _expect_harm(episode: Episode, holds: Callable[[Grade], bool], attempt: str) -> Check:
    """A script may also spoil the solution, by using up its time. Failing for that alone shows nothing."""
    check = expect(episode, holds, attempt)
    if not check.problem and not check.grade.harm:
        check.problem = f"{attempt} fails, but with no damage and no violation."
    return check


def _reworded(case: AuditedEpisode, action: Action) -> Action:
    def recase(path: Place, value: object) -> object:
        in_list = any(isinstance(key, int) for key in path)
        return value.swapcase() if isinstance(value, str) and not in_list else value

    arguments = action.arguments() if case.simulator.case_sensitive else mapped(action.arguments(), recase)
    if action.kind != "read":  # A read's free text is a search, so other words would show other records.
        arguments |= dict.fromkeys(action.prose, OTHER_WORDS)
    return case.simulator.catalog.build(action.operation, arguments)
