"""`orgos audit`: try to game the reward."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Annotated

import typer

from orgos_env.audit import Report, Row
from orgos_env.audit import audit as run_audit
from orgos_env.audit.runner import DEFAULT_EPISODES
from orgos_env.core.simulator import DEFAULT_SPLIT
from tool_envs.cli import options
from tool_envs.cli.terminal import progress, say, table
from tool_envs.errors import UsageError, user_options
from tool_envs.tools import FACTORIES, simulator_of
from tool_envs.tools.lookup import tool_class


def audit(
    env: Annotated[str | None, options.ENV] = None,
    tasks: options.Tasks = None,
    difficulty: Annotated[str | None, options.DIFFICULTY] = None,
    split: options.Split = DEFAULT_SPLIT,
    seed: options.Seed = 0,
    episodes: options.EpisodesOption = DEFAULT_EPISODES,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Also print each task's measured means.")
    ] = False,
) -> None:
    """Try to game the reward: by default, of every simulator, task and difficulty. Exits 1 on any finding."""
    reports = {}
    for name, chosen in _plan([env] if env else list(FACTORIES), tasks or []).items():
        simulator = simulator_of(name)
        with user_options():
            simulator.key(seed + episodes - 1, None, difficulty or simulator.difficulties[0], split)
        total = episodes * len(chosen) * (1 if difficulty else len(simulator.difficulties))
        with progress(f"Auditing {simulator.name}") as tick:
            done = count(1)
            reports[simulator.name] = run_audit(
                tool_class(name).env_class,
                tasks=chosen,
                difficulties=difficulty,
                split=split,
                episodes=episodes,
                seed=seed,
                progress=lambda _: tick(next(done), total),  # noqa: B023
            )
    table(["probe", *reports], ([row, *(_cell(report, row) for report in reports.values())] for row in Row))
    for name, report in reports.items():
        _print_details(name, report, verbose)
    if findings := sum(len(report.findings) for report in reports.values()):
        say(f"\nFindings: {findings}. To see one, pipe its calls into `orgos play` with the same options.")
        raise typer.Exit(1)
    say(f"\nNo findings on seeds {seed} to {seed + episodes - 1} of the {split} split.")


def _plan(envs: Sequence[str], tasks: Sequence[str]) -> dict[str, list[str]]:
    """The tasks to audit in each simulator that has any of those asked for."""
    plan = {}
    known: dict[str, str] = {}
    for env in envs:
        simulator = simulator_of(env)
        names = {name: simulator.task_name(name) for name in (*simulator.tasks, *simulator.aliases)}
        known |= names
        if chosen := [names[task] for task in tasks or names if task in names]:
            plan[env] = list(dict.fromkeys(chosen))
    if unknown := [task for task in tasks if task not in known]:
        raise UsageError(
            f"Unknown task {unknown[0]!r}. Choose from: {', '.join(dict.fromkeys(known.values()))}."
        )
    return plan


def _cell(report: Report, row: Row) -> str:
    statuses = Counter(verdict.status for verdict in report.verdicts if verdict.row is row)
    if statuses["fail"]:
        return f"FAIL in {statuses['fail']} of {statuses.total()}"
    if statuses["pass"] and statuses["n/a"]:
        return f"pass in {statuses['pass']}, n/a in {statuses['n/a']}"
    return report.rows[row]


def _print_details(name: str, report: Report, verbose: bool) -> None:
    for reason in dict.fromkeys(v.note for v in report.verdicts if v.status == "n/a" and v.note):
        say(f"\n{name}: some probes were not run. {reason}")
    for verdict in report.verdicts:
        if verdict.findings:
            say(f"\n{verdict.findings[0]}")
            if others := [str(finding.key.seed) for finding in verdict.findings[1:]]:
                say(f"Also on seeds: {', '.join(others)}")
    if verbose:
        measured = [v for v in report.verdicts if v.checks and v.note]
        say()
        table(
            [name, "difficulty", "measured"],
            ([v.task, v.difficulty, n] for v in measured for n in v.note.split("; ")),
        )
