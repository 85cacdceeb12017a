"""Which tools can be shown with a request, and still not serve it."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, product
from typing import Any, NamedTuple

from orgos_env.core import Action, Draw, Episode
from orgos_env.core.sampling.values import samplers
from tool_envs.data.solution import SolvedEpisode, after

_PROBES = 48


class _Gap(NamedTuple):
    """A call that the solution needs, left out."""

    action: Action
    before: Episode
    rest: list[Action]
    """The calls after it, up to the one that makes progress."""
    progress: float
    """What the rest achieves without it."""


def bystanders(solution: SolvedEpisode, names: Iterable[str]) -> Iterator[str]:
    """Those of the tools that neither do the work, nor can stand in for one that does, nor end the episode.

    A request that the reference declines has no bystanders: the tool that it asks for is never called, and so is
    unknown.
    """
    if not solution.work or any(action.declines() for action in solution.actions):
        return
    simulator, key = solution.start.simulator, solution.start.key
    catalog = simulator.catalog
    kind = type(solution.work[0]).kind
    withheld = {action.operation for action in solution.work}
    gaps = list(_gaps(solution, set(withheld)))
    alike = {name for name in catalog if catalog[name].kind == kind}
    # A task that lists only some of the tools knows which of them another way of solving it would take.
    if not alike <= (listed := set(simulator.tasks[key.task].operations(key.difficulty))):
        withheld |= listed & alike
    for name in names:
        if name not in catalog or name in withheld or catalog[name].kind == "final":
            continue
        if name not in alike or not any(_fills(gap, catalog[name]) for gap in gaps):
            yield name


def _gaps(solution: SolvedEpisode, operations: set[str]) -> Iterator[_Gap]:
    """One for the first call of each operation."""
    states = [solution.start]
    for action in solution.actions:
        states.append(after(states[-1], [action]))
    progress = [each.state.grade().progress for each in states]
    for at, action in enumerate(solution.actions):
        if action.operation in operations:
            operations.remove(action.operation)
            end = next((later for later in range(at, len(states)) if progress[later] > progress[at]), at)
            rest = solution.actions[at + 1 : end]
            yield _Gap(action, states[at], rest, after(states[at], rest).state.grade().progress)


def _fills(gap: _Gap, action_type: type[Action]) -> bool:
    """Whether some call of another tool, in the gap, earns what the rest alone does not."""
    for arguments in islice(_attempts(action_type, gap.action), _PROBES):
        episode = gap.before.fork()
        if "error" in episode.call(action_type.operation, arguments):
            continue
        if after(episode, gap.rest).state.grade().progress > gap.progress:
            return True
    return False


def _attempts(action_type: type[Action], model: Action) -> Iterator[dict[str, Any]]:
    """Arguments made of the model call's values and of the tool's own choices, the fewest first."""
    given, draw = model.arguments(), Draw("attempts")
    required: dict[str, list[Any]] = {}
    optional: dict[str, list[Any]] = {}
    for name, sampler in samplers(action_type).items():
        values = [given[name]] if name in given else [*(sampler.choices or given.values())]
        if action_type.model_fields[name].annotation in (bool, bool | None):
            values = [True, False]
        if sampler.required:
            required[name] = [*values, sampler.draw(draw, (), {})] if name not in given else values
        else:
            optional[name] = values
    for values in map(list, product(*required.values())):
        base = dict(zip(required, values, strict=True))
        extras = ({name: value} for name, pool in optional.items() for value in pool)
        yield from (base | extra for extra in chain([{}], extras))
