"""A record by its name: "Ann Lee"."""

from dataclasses import dataclass
from typing import Any, Self

from orgos_env.domains.grammar.condition import Condition
from orgos_env.domains.grammar.description import Description
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick
from orgos_env.domains.grammar.picks.by_conditions import ByConditions
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model import names
from orgos_env.domains.model.quantities import Count
from orgos_env.domains.model.words import Choice

_NAMESAKES = {
    "person": None,
    "company": ("International", "Europe", "North"),
    "title": ("II", "(old)", "Plus"),
}


@dataclass(eq=False)
class ByLabel(ByConditions):
    """`bare` is set where the name alone tells which table it is in."""

    name = "by label"
    linking = False
    weights = (0, 5, 2.5, 2, 1.5, 1)

    bare: bool = False

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        label = need.table.label
        return need.table in scene.domain.visible and label is not None and label not in need.unsaid

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        table, record = need.table, scene.take(need)
        label: Any = table.label
        scene.mention(table)
        description = Description(table, [Condition(label, "is", record[label.at])])
        scene.gather(need, description.conditions, record, 1)
        if scene.level.near_misses and label.spec.type in _NAMESAKES and scene.draw.chance(0.4):
            endings = _NAMESAKES[label.spec.type]
            ending = f" {scene.draw.choice(endings)}" if endings else f"-{scene.draw.choice(names.SURNAMES)}"
            scene.rivals[record[0]] = [
                scene.amend(table, scene.take(need), {label: record[label.at] + ending})[0]
            ]
        alike = [
            other for other in scene.domain.tables if other.label and other.label.spec.type == label.spec.type
        ]
        return cls(
            table, record[0], description, label.spec.type in ("person", "company") and len(alike) == 1
        )

    def lose(self, scene: Scene) -> Pick | None:
        return None if self.value in scene.rivals else super().lose(scene)  # A namesake would pass for it.

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        (condition,) = self.description.conditions
        label, noun = speech.value(condition.field, condition.value), self.table.noun
        if self.bare or before.endswith(f"{noun} "):
            return label
        if isinstance(condition.field, Choice):
            return f"the {label} {noun}"
        return f"{noun} {label}" if isinstance(condition.field, Count) else f"the {noun} {label}"
