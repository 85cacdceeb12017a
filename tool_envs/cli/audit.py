"""`orgos audit`: try to game the reward."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Annotated

import typer

from orgos_env.audit import ProbeName, Report, Verdict
from orgos_env.audit import audit as run_audit
from orgos_env.audit.runner import DEFAULT_EPISODES, pairs
from orgos_env.core.simulator import DEFAULT_SPLIT
from tool_envs.cli import options
from tool_envs.cli.terminal import progress, say, table
from tool_envs.errors import UsageError, user_options
from tool_envs.tools import FACTORIES, simulator_of
from tool_envs.tools.lookup import tool_class

_MOST_COLUMNS = 4


def audit(
    env: Annotated[str | None, options.ENV] = None,
    tasks: options.Tasks = None,
    difficulty: Annotated[str | None, options.DIFFICULTY] = None,
    split: options.Split = DEFAULT_SPLIT,
    seed: options.Seed = 0,
    episodes: options.EpisodesOption = DEFAULT_EPISODES,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Also print each task's measured means, and why a probe is n/a.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also exit 1 if a probe that applies was not tried.")
    ] = False,
) -> None:
    """Try to game the reward: by default, of every simulator, task and difficulty. Exits 1 on any finding."""
    reports = {}
    for name, chosen in _plan([env] if env else list(FACTORIES), tasks or [], difficulty).items():
        simulator = simulator_of(name)
        with user_options():
            cells = pairs(simulator, chosen, difficulty)
            simulator.key(seed + episodes - 1, *cells[0], split)
        total = episodes * len(cells)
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
    whole = Report(tuple(verdict for report in reports.values() for verdict in report.verdicts), strict)
    columns = reports if len(reports) <= _MOST_COLUMNS else {f"{len(reports)} simulators": whole}
    table(
        ["probe", *columns],
        ([row, *(_cell(report, row) for report in columns.values())] for row in ProbeName),
    )
    for name, report in reports.items():
        _print_details(name, report, verbose)
    where = f"on seeds {seed} to {seed + episodes - 1} of the {split} split"
    say(f"\n{whole.headline(where)}")
    if whole.findings:
        say("To see a finding, pipe its calls into `orgos play` with the same options.")
    if not whole.passed:
        raise typer.Exit(1)


def _plan(envs: Sequence[str], tasks: Sequence[str], difficulty: str | None) -> dict[str, list[str]]:
    """The tasks to audit in each simulator that has any of those asked for, at the difficulty asked for."""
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
    return {env: chosen for env, chosen in plan.items() if _offers(env, chosen, difficulty)} or plan


def _offers(env: str, tasks: Sequence[str], difficulty: str | None) -> bool:
    simulator = simulator_of(env)
    levels = [level for level in simulator.difficulties if difficulty in (None, level)]
    return any(task in simulator.offered(level) for level in levels for task in tasks)


def _cell(report: Report, row: ProbeName) -> str:
    statuses = Counter(_status(verdict) for verdict in report.verdicts if verdict.row is row)
    if statuses["fail"]:
        return f"FAIL in {statuses['fail']} of {statuses.total()}"
    if len(statuses) == 1:
        return next(iter(statuses))
    return ", ".join(f"{each} in {statuses[each]}" for each in ("pass", "n/a", "not tried") if statuses[each])


def _status(verdict: Verdict) -> str:
    return "not tried" if verdict.untried and not verdict.findings else verdict.status


def _print_details(name: str, report: Report, verbose: bool) -> None:
    for verdict in report.verdicts:
        if verdict.findings:
            say(f"\n{verdict.findings[0]}")
            if others := [str(finding.key.seed) for finding in verdict.findings[1:]]:
                say(f"Also on seeds: {', '.join(others)}")
    if verbose:
        measured = [v for v in report.verdicts if v.note and v.note != v.untried]
        say()
        table(
            [name, "difficulty", "probe", "note"],
            ([v.task, v.difficulty, v.row, n] for v in measured for n in v.note.split("; ")),
        )
