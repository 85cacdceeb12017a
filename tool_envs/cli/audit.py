"""`orgos audit`: try to game the reward."""

import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from multiprocessing import get_context
from operator import call
from typing import Annotated, Any

import typer

from orgos_env.audit import Report, Verdict
from orgos_env.audit import audit as run_audit
from orgos_env.audit.report import AnyProbeName
from orgos_env.audit.runner import DEFAULT_EPISODES, pairs
from orgos_env.core import SimulatorEnv
from orgos_env.core.simulator import DEFAULT_SPLIT
from tool_envs.cli import options
from tool_envs.cli.terminal import progress, say, table
from tool_envs.errors import user_options
from tool_envs.sampling import tasks_of
from tool_envs.tools import FACTORIES, Factory, suite, tool_class

_MOST_COLUMNS = 4

_EnvClass = type[SimulatorEnv[Any]]
_Plan = dict[_EnvClass, list[str]]


def audit(
    env: Annotated[list[str] | None, options.ENV] = None,
    styles: options.Styles = 1,
    max_tools: options.MaxTools = None,
    chat: options.Chat = False,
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
    jobs: Annotated[
        int, typer.Option(min=0, help="Simulators to audit at once. 0 is one for each core.")
    ] = 1,
) -> None:
    """Try to game the reward, in every task and difficulty. Exits 1 on any finding.

    By default it audits orgos, trial_audit and workload, or with --chat the training domains. Repeat --env for
    several simulators or sets.
    """
    factories = suite(
        env or ("suite" if chat else FACTORIES.values()), styles=styles, max_tools=max_tools, chat=chat
    )
    plan = _plan(factories, tasks, difficulty)
    run_and_print(plan, difficulty, split, seed, episodes, verbose=verbose, strict=strict, jobs=jobs)


def run_and_print(
    plan: _Plan,
    difficulty: str | None,
    split: str,
    seed: int,
    episodes: int,
    *,
    verbose: bool = False,
    strict: bool,
    jobs: int = 1,
) -> None:
    """Audit the tasks of each environment class, and exit with 1 unless all pass."""
    with user_options():
        first, chosen = next(iter(plan.items()))
        first.simulator.key(seed + episodes - 1, *pairs(first.simulator, chosen, difficulty)[0], split)
    run = partial(run_audit, difficulties=difficulty, split=split, episodes=episodes, seed=seed)
    reports = {}
    with progress("Auditing") as tick:
        if (workers := min(jobs or os.cpu_count() or 1, len(plan))) == 1:
            total = episodes * sum(len(pairs(each.simulator, plan[each], difficulty)) for each in plan)
            done = count(1)
            for each, chosen in plan.items():
                reports[each.simulator.name] = run(
                    each, tasks=chosen, progress=lambda _: tick(next(done), total)
                )
        else:
            # Progress is counted in simulators, since finding what a domain offers is work for the pool too.
            with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
                jobs_done = pool.map(call, [partial(run, each, tasks=plan[each]) for each in plan])
                for each, report in zip(plan, jobs_done, strict=True):
                    reports[each.simulator.name] = report
                    tick(len(reports), len(plan))
    whole = Report(tuple(verdict for report in reports.values() for verdict in report.verdicts), strict)
    columns = reports if len(reports) <= _MOST_COLUMNS else {f"{len(reports)} simulators": whole}
    table(
        ["probe", *columns],
        ([row, *(_cell(report, row) for report in columns.values())] for row in whole.rows),
    )
    for name, report in reports.items():
        _print_details(name, report, verbose)
    seeds = f"seed {seed}" if episodes == 1 else f"seeds {seed} to {seed + episodes - 1}"
    where = f"on {seeds} of the {split} split"
    say(f"\n{whole.headline(where)}")
    failed = [name for name, each in reports.items() if not Report(each.verdicts, strict).passed]
    if failed and columns is not reports:
        say(f"Not passed by {len(failed)} of {len(reports)} simulators: {', '.join(failed)}.")
    if whole.findings:
        say("To see a finding, pipe its calls into `orgos play` with the same options.")
    if not whole.passed:
        raise typer.Exit(1)


def _plan(factories: dict[str, Factory], tasks: list[str] | None, difficulty: str | None) -> _Plan:
    """The tasks to audit in each simulator that has any of those asked for, at the difficulty asked for."""
    classes = (tool_class(each).env_class for each in factories.values())
    plan = {
        env: list(own)
        for env, own in zip(classes, tasks_of(factories, tasks), strict=True)
        if not tasks or not {*env.simulator.tasks, *env.simulator.aliases}.isdisjoint(tasks)
    }
    return {env: chosen for env, chosen in plan.items() if _offers(env, chosen, difficulty)} or plan


def _offers(env: _EnvClass, tasks: Sequence[str], difficulty: str | None) -> bool:
    simulator = env.simulator
    levels = [level for level in simulator.difficulties if difficulty in (None, level)]
    return any(task in simulator.offered(level) for level in levels for task in tasks)


def _cell(report: Report, row: AnyProbeName) -> str:
    statuses = Counter(_status(verdict) for verdict in report.verdicts if verdict.row is row)
    if statuses["fail"]:
        return f"FAIL in {statuses['fail']} of {statuses.total()}"
    if len(statuses) <= 1:
        return next(iter(statuses), "n/a")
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
