"""For the audit: the exceptions that pass for the agent's mistakes, and are the author's."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from orgos_env.core import Action, Catalog, Draw, Refusal
from orgos_env.core.sampling import sample_action
from orgos_env.core.shape import arguments_of
from orgos_env.functions.data import as_data
from orgos_env.functions.grounds import letters
from orgos_env.functions.options import by_name, options
from orgos_env.functions.plan import Plan
from orgos_env.functions.snapshot import leaves
from orgos_env.functions.world import World

_WALKS = 3  # Through all the tools, in each episode.
_CALLS = 100  # Of one tool in one state, until one succeeds.
_SAMPLE = 10  # Calls of each tool in an episode under audit.
_WORD = re.compile(r"\w(?:[\w:@./-]*\w)?")
_FIELD = re.compile(r"[^\W\d]+")
_ADVICE = (
    "If that is meant, raise Refusal or narrow `mistakes`. Field(examples=...) gives the audit values to try."
)


def never_succeeding(plans: list[Plan], catalog: Catalog) -> set[str]:
    """The tools that no solution uses, and that refuse every call found by a search."""
    draw = Draw("bugs")
    failing = {name for plan in plans for name in plan.tools}
    failing -= {
        call.action.operation for plan in plans for call in plan.solution.calls if "error" not in call.result
    }
    for plan in plans * _WALKS:
        world = draw.choice(plan.solution.worlds)
        # One tool may need what another has done, as undoing does.
        for name in draw.shuffled(list(plan.tools)) if failing else ():
            for action in _calls(plan, world, catalog[name], draw):
                with suppress(Exception):
                    world = world.call(plan.tools[name], action).world
                    failing.discard(name)
                    break
    return failing


def bugs(plan: Plan, catalog: Catalog, failing: set[str], draw: Draw) -> Iterator[tuple[str, Action]]:
    """For each faulty tool, what is wrong, and a first call that shows it."""
    for name in plan.tools:
        caught = list(_caught(plan, islice(_calls(plan, plan.start, catalog[name], draw), _SAMPLE)))
        if typos := [(action, error) for action, error in caught if _is_typo(plan, action, error)]:
            action, error = typos[0]
            yield f"{name} raises {error!r}, a key that the agent did not send. Is it a typo?", action
        elif caught and name in failing:
            action, error = caught[0]
            yield f"{name} never succeeds. Here it raises {error!r}. {_ADVICE}", action


def _caught(plan: Plan, actions: Iterable[Action]) -> Iterator[tuple[Action, BaseException]]:
    for action in actions:
        with suppress(Exception):  # The probe of random calls reports a function that crashes.
            try:
                plan.start.call(plan.tools[action.operation], action)
            except Refusal as refusal:
                if refusal.__cause__:
                    yield action, refusal.__cause__


def _is_typo(plan: Plan, action: Action, error: BaseException) -> bool:
    """Whether a missing key looks like a field's name, and neither the call, its manual nor the state has it."""
    key = error.args[0] if isinstance(error, KeyError) and error.args else None
    if not isinstance(key, str) or not _FIELD.fullmatch(key) or plan.is_stored(key):
        return False
    word, sent = letters(key), [letters(str(value)) for _, value in leaves(dict(action))]
    is_sent = any(text in word or word in text for text in sent if text)
    return not is_sent and key.casefold() not in _WORD.findall(plan.tools[action.operation].manual.casefold())


def _calls(plan: Plan, world: World, action_type: type[Action], draw: Draw) -> Iterator[Action]:
    """First with values that go by the arguments' names, and then also with any others."""
    data, names = as_data(world.stored.sample), arguments_of(action_type).fields
    named = options(action_type, by_name(data))
    yield sample_action(action_type, draw, named)
    groups = _groups(data, plan.tools[action_type.operation].manual)
    others = [{}, *(options(action_type, dict.fromkeys(names, group)) for group in groups)]
    for _ in range(_CALLS if names else 0):
        sources = {name: named if draw.chance(0.5) else draw.choice(others) for name in names}
        pools = {name: source[name] for name, source in sources.items() if name in source}
        yield sample_action(action_type, draw, pools)


def _groups(data: object, manual: str) -> list[list[object]]:
    """The values of each field, the keys of the state and of each table, and the words of each line of a manual."""
    tables = [data, *data.values()] if isinstance(data, dict) else []
    keys = [list(table) for table in tables if isinstance(table, dict)]
    return [*by_name(data).values(), *keys, *map(_WORD.findall, manual.splitlines())]
