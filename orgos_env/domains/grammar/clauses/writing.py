"""What the clauses that write have in common."""

from collections.abc import Sequence

from orgos_env.domains.grammar.condition import Hopeless, Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Part, Rule
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Verb


def choose_verb(scene: Scene, on_records: bool = False) -> Verb:
    """A verb that suits what is wanted. One with rules is used again only where the handbook is always read."""
    ruled = () if scene.level.handbook else [page.verb for page in scene.program.pages]
    followers = () if scene.step else scene.followers
    verbs = scene.draw.shuffled(scene.domain.requestable)
    if scene.verbs and scene.draw.chance(0.85):
        verbs.sort(key=scene.verbs.__contains__)
    for verb in verbs:
        if not (on_records and verb.creates) and verb not in ruled and _suits(scene, verb, followers):
            return verb
    raise Hopeless if scene.wanted or followers else Misfit


def _suits(scene: Scene, verb: Verb, followers: Sequence[type[Part]]) -> bool:
    for kind in followers:
        if not kind.follows_on(scene, verb):
            return False
    return not scene.wanted or all(kind.suits(scene, verb) for kind in scene.wanted)


def govern(scene: Scene, verb: Verb, subjects: Sequence[Subject]) -> list[Rule]:
    """Draw a verb's rules, which are settled from then on."""
    wanted = [kind for kind in scene.wanted if kind in Rule.kinds]
    if (
        not wanted
        and scene.level.handbook
        and scene.draw.chance(scene.level.rules)
        and any(kind.fits(scene, verb) for kind in Rule.kinds)
    ):
        rules = [scene.choose(Rule.kinds, verb).draw(scene, verb, subjects)]
    else:
        rules = [scene.use(kind).draw(scene, verb, subjects) for kind in wanted]
    scene.verbs |= {verb}
    return rules


def consults(scene: Scene, verb: Verb) -> bool:
    return scene.level.handbook or any(page.verb is verb for page in scene.program.pages)


def mention_handbook(speech: Speech) -> None:
    if not speech.level.handbook:
        speech.add(
            speech.pick(
                "Check the handbook first, as it has something to say about this.",
                "The handbook applies here, so read it before you go ahead.",
                "Do it by the handbook, please.",
                "I believe there is a rule about this in the handbook.",
                "This is subject to the handbook.",
            )
        )
