"""Drawing the occasion on which a verb is wanted, and its wording."""

from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.drawing.story import NO_STORY, Story
from orgos_env.domains.grammar.part import Value
from orgos_env.domains.grammar.parts.computed import part_for
from orgos_env.domains.grammar.parts.groups import AllMatching, ByIds
from orgos_env.domains.grammar.parts.picks import ByConditions, Earlier, Extreme, Which
from orgos_env.domains.model.condition import drawn
from orgos_env.domains.model.domain import Ask, Occasion, Verb
from orgos_env.domains.model.populating import stated
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.wording import SUBJECT

_TRIES = 4
_BARE_SHARE = 0.05  # Of requests that give no reason.


def has_story(scene: Scene, verb: Verb, several: bool = False, forks: bool = False) -> bool:
    if not verb.occasions:
        return not forks and not scene.customer
    return any(_suits(scene, verb, each, several, forks) for each in verb.occasions)


def _suits(scene: Scene, verb: Verb, occasion: Occasion, several: bool, forks: bool) -> bool:
    if scene.customer:
        return bool(occasion.customer)
    # Several records get one and the same value only where the file has such an occasion.
    by_ids = scene.level.weights[ByIds.name] and not verb.required
    return bool(occasion.fork) == forks and bool(not several or by_ids or occasion.sweep)


def draw_story(scene: Scene, verb: Verb, several: bool = False, forks: bool = False) -> Story:
    if not verb.occasions:
        return NO_STORY
    occasions = [each for each in verb.occasions if _suits(scene, verb, each, several, forks)]
    may_be_bare = not (scene.customer or forks or (several and not scene.level.weights[ByIds.name]))
    for _ in range(0 if may_be_bare and scene.draw.chance(_BARE_SHARE) else _TRIES):
        occasion = scene.among(occasions)
        asks = occasion.customer if scene.customer else occasion.sweep if several else occasion.staff
        if asks and _fits(scene, verb, occasion, ask := scene.wording_for(verb, asks), several):
            scene.asks |= {ask}
            scene.parts.update(map(part_for, occasion.uses.values()))
            return _story(scene, occasion, ask)
    if not may_be_bare:
        raise Misfit
    return _story(scene, scene.among(occasions), None)


def _story(scene: Scene, occasion: Occasion, ask: Ask | None) -> Story:
    fields = ask.figures if ask else occasion.figures
    figures = {name: stated(field, scene.draw, scene.world.ids) for name, field in fields.items()}
    return Story(occasion, ask, drawn(occasion.when, scene.draw), figures)


def _fits(scene: Scene, verb: Verb, occasion: Occasion, ask: Ask, several: bool) -> bool:
    """Whether the difficulty has its parts, and it has room for those that are wanted."""
    if not is_sayable(scene, ask, several) or not all(
        map(scene.level.weights.get, map(part_for, occasion.uses.values()))
    ):
        return False
    if Earlier in scene.wanted and not any(isinstance(each, Link) for each in verb.takes.values()):
        return False
    droppable = verb.required.keys() - ask.wording.fixed - ask.implied
    return bool(droppable) or not any(kind in Value.kinds and not kind.inline for kind in scene.wanted)


def is_sayable(scene: Scene, ask: Ask, several: bool) -> bool:
    """Whether it is still unused, and picks its records in a way that the difficulty has."""
    parts, wanted = [], scene.wanted
    for naming in ask.namings.values():
        if several or naming.rank:
            parts.append(AllMatching.name if several else Extreme.name)
        elif naming.facets and Which not in wanted:
            parts.append(ByConditions.name)
    recalls = Earlier in wanted and SUBJECT in ask.namings
    return ask not in scene.asks and not recalls and all(scene.level.weights[name] for name in parts)
