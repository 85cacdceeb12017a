"""An occasion, as one clause has drawn it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from orgos_env.domains.grammar.condition import Need, alive, behind, ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.model.condition import Layer
from orgos_env.domains.model.domain import Ask, Occasion, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.wording import SUBJECT


class Story(NamedTuple):
    """
    Attributes:
        ask: Its wording. Without one, the verb's own will do, and states every value.
        when: The occasion's, with its thresholds.
        figures: The values of the placeholders that go into a formula or a lookup.
    """

    occasion: Occasion = Occasion()
    ask: Ask | None = None
    when: Layer = ()
    figures: Mapping[str, Any] = {}

    def need(self, scene: Scene, verb: Verb) -> Need:
        """Of the record that the verb works on."""
        need = Need(verb.table, scene.level.links, ready_for(verb), enforced=(*verb.only_if, *verb.sets))
        return self.about(scene, need._replace(fresh=self.ask is not None))

    def about(self, scene: Scene, need: Need) -> Need:
        """With what it adds of the records that it is about."""
        return self._named(scene, need.wishing(each for each in self.when if not each.given), SUBJECT)

    def need_of(self, scene: Scene, link: Link, depth: int, plain: bool) -> Need:
        """Of the record that an argument names."""
        wishes = behind(link, [each for each in self.when if each.given])
        return self._named(
            scene, Need(link.to, depth, alive(link.to), plain=plain, direct=True).wishing(wishes), link.name
        )

    def _named(self, scene: Scene, need: Need, key: str) -> Need:
        if not self.ask:
            return need
        naming = self.ask.namings.get(key)
        # A customer knows the names of things, and not what else the records hold.
        plain = not naming and (need.plain or bool(scene.customer))
        return need._replace(naming=naming, mine=self.ask.mine == key, plain=plain)

    def wishes(self, argument: Field) -> Layer:
        return tuple(each for each in self.when if each.given and each.field is argument and not each.via)

    def stage(self, scene: Scene, subjects: Iterable[Subject]) -> None:
        """Make it true of each call."""
        for subject in subjects:
            for condition in self.when:
                if not condition.given or subject.values.get(condition.facet.start.name) is not None:
                    scene.settle(subject, condition)


NO_STORY = Story()
