"""Drawing a conversation: its topics one by one, on one world and under one policy."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise, product
from typing import Any, NamedTuple

from orgos_env.core import Draw
from orgos_env.core.chat import HOLDING_BACK, Kind
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.aims.interplay import TellLeft
from orgos_env.domains.grammar.composing import Request
from orgos_env.domains.grammar.condition import Hopeless, Misfit
from orgos_env.domains.grammar.drawing.checking import prove, run
from orgos_env.domains.grammar.drawing.scene import Export, Scene, weighted
from orgos_env.domains.grammar.errands import stand_apart
from orgos_env.domains.grammar.parts.picks import Which
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.parts.values import Asked
from orgos_env.domains.grammar.program import Page, Program
from orgos_env.domains.grammar.topics import Topic, TopicWriter, changeable, may_be_private
from orgos_env.domains.model.domain import Domain, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.populating import populate
from orgos_env.domains.model.table import Table

# How often each kind opens a topic. The replies to `ask` and `confirm` add to the other kinds.
_OPENINGS: dict[Kind, float] = {
    "act": 46,
    "answer": 15,
    "ask": 9,
    "confirm": 11,
    "forbidden": 10,
    "no_tool": 12,
    "no_call": 4,
    "trouble": 4,
}
# Where nothing can be changed, questions take the place of writes. Or most turns there would hold back.
_READ_ONLY_OPENINGS: dict[Kind, float] = _OPENINGS | {"answer": 72, "no_tool": 28}
# A lucky reply passes these, so a conversation that has no others mostly gets another turn.
_WORDS_ALONE, _LONGER_SHARE = {*HOLDING_BACK, "no_call"}, 0.8
_VARIATION_SHARE = 0.5  # Of the lookups after which a turn is left.
_TRIES, _MOST_CALLS, _MOST_PLAIN_CALLS = 12, 14, 4
_FREE_USES = ("search", "read", "ask")  # The policy is in the prompt, and a question is no call.


class ChatPolicy(NamedTuple):
    """
    Attributes:
        confirmed: The verbs that need the user's go-ahead.
        private: The fields that may not be given out.
    """

    pages: Sequence[Page]
    confirmed: Sequence[Verb]
    private: Sequence[tuple[Table, Field]]


class ChatOutline(NamedTuple):
    """Each topic comes with its request, as it runs on the world that those before it leave."""

    topics: Sequence[Topic]
    requests: Sequence[Request]
    policy: ChatPolicy


@cache
def topic_level(level: Difficulty) -> Difficulty:
    """A difficulty's knobs for one topic. What a kind of turn is built around is never drawn by chance."""
    return replace(
        level,
        without=level.without | {Which.name, Asked.name, TellLeft.name},
        calls=(1, min(level.calls[1], _MOST_PLAIN_CALLS if level.plain else _MOST_CALLS) + len(_FREE_USES)),
        tallied=level.members,
        handbook=True,
        rules=0,
        blocked=1,
        superseded=False,
        orders=0,
        faults=0,
    )


def converse(domain: Domain, level: Difficulty, draw: Draw, transfer: bool, count: int) -> list[ChatOutline]:
    """Up to `count` conversations under one policy. Each begins in the world that the one before it leaves."""
    world, salt = populate(domain, draw, level.scale), draw.integer(0, 2**48)
    scene = Scene(topic_level(level), draw, world, world, set(), domain, transfer, oblique=True, wide=True)
    lengths = [draw.integer(*level.turns) for _ in range(count)]
    if domain.customers in domain.visible and draw.chance(level.customers):
        (theirs := scene.fork(0)).admit_customer()
        if outlines := _conversations(theirs, level, lengths, salt):
            return outlines
    return _conversations(scene, level, lengths, salt)


class _Progress(NamedTuple):
    """The topics of all conversations so far, and the scene that they leave."""

    scene: Scene
    topics: Sequence[Topic] = ()
    requests: Sequence[Request] = ()


def _conversations(scene: Scene, level: Difficulty, lengths: Sequence[int], salt: int) -> list[ChatOutline]:
    progress, ends = _Progress(scene), [0]
    for length in lengths:
        with suppress(Misfit):  # A customer may have too little to ask for.
            progress = _talk(progress, level, length, salt)
            ends.append(len(progress.topics))
    scene, topics, requests = progress
    if not topics:
        return []
    policy = _padded(_policy(topics), scene, requests)
    return [ChatOutline(topics[start:end], requests[start:end], policy) for start, end in pairwise(ends)]


def _talk(before: _Progress, level: Difficulty, room: int, salt: int) -> _Progress:
    """Add one conversation, of about `room` turns."""
    scene, others, requests = before
    scene, own = replace(scene, asks=frozenset()), list[Topic]()
    draw, kinds = scene.draw, [*_OPENINGS]
    weights = _OPENINGS if scene.domain.requestable else _READ_ONLY_OPENINGS
    while room and kinds:
        varies = own and changeable(own[-1]) and draw.chance(_VARIATION_SHARE)
        kind: Kind = "answer" if varies else weighted(draw, kinds, weights.__getitem__)
        kinds = [each for each in kinds if each != kind]
        so_far = [kind, *(each for topic in own for each in topic.kinds)]
        if room == 1 and len(so_far) < level.turns[1] and _WORDS_ALONE.issuperset(so_far):
            room += draw.chance(_LONGER_SHARE)
        for _ in range(_TRIES):
            with suppress(Misfit, Hopeless):
                writer = TopicWriter(_fresh(scene, level), own[-1] if own else None, room)
                topic = writer.variation() if varies else getattr(writer, kind)()
                requests = _rehearse([*others, *own, topic], len(others), requests, salt)
                own.append(topic)
                scene, room, kinds = _settled(topic, requests[-1]), room - len(topic.kinds), [*_OPENINGS]
                break
    if not own or (scene.customer and (room or not any(topic.clause for topic in own))):
        raise Misfit
    return _Progress(scene, [*others, *own], requests)


def _fresh(scene: Scene, level: Difficulty) -> Scene:
    """For the next topic: the same world and rules, and nothing asked for yet."""
    program = Program(pages=scene.program.pages)
    fresh = replace(scene.fork(0), program=program, pieces=(), exports=(), shapes=(), blocked=None)
    fresh.level, fresh.banned = topic_level(level), False
    return fresh


def _settled(topic: Topic, request: Request) -> Scene:
    scene, rehearsal = topic.scene, request.dry_run.rehearsal
    scene.held.update(record_id for goal in rehearsal.goals for record_id in goal.ends)
    made = [goal for goal in rehearsal.goals if goal.verb.creates]
    scene.exports += tuple(Export(goal.step, goal.verb.table, goal.record, made=True) for goal in made)
    scene.later = rehearsal.world if _is_carried_out(topic) else request.scene.world
    return scene


def _is_carried_out(topic: Topic) -> bool:
    return topic.kinds != ("confirm", "no_call")


def _rehearse(topics: Sequence[Topic], start: int, before: Sequence[Request], salt: int) -> list[Request]:
    """Drawing a topic changes the world and adds rules, so all are run again. The earlier ones must end as they did.

    The last conversation begins at `start`.
    """
    last, requests = topics[-1].scene, []
    world = last.world
    for topic in topics:
        scene = replace(
            topic.scene, world=world, program=topic.scene.program._replace(pages=last.program.pages)
        )
        dry_run = prove(scene, run(scene, salt))
        rehearsal = dry_run.rehearsal
        rehearsal.used = tuple(use for use in rehearsal.used if use[0] not in _FREE_USES)
        requests.append(Request(scene, dry_run, salt, len(rehearsal.used) + scene.level.faults))
        world = rehearsal.world if _is_carried_out(topic) else world
    if [*map(_upshot, before)] != [*map(_upshot, requests[:-1])] or not _is_consistent(topics, requests):
        raise Misfit
    earlier = [clause for topic in topics[start:-1] for clause in topic.clauses]
    if any(_might_carry_over(*pair) for pair in product(earlier, topics[-1].clauses)):
        raise Misfit
    if topics[-1].form == "variation" and _figures(requests[-1]) & _figures(requests[-2]):
        raise Misfit  # An old figure might then be given for a new one.
    if topics[-1].asks_at_once and not stand_apart(requests[-1].dry_run.rehearsal):
        raise Misfit
    return requests


def _might_carry_over(earlier: Any, later: Any) -> bool:
    """Whether a clause asks for a lookup again without a value that it had, which the user might still mean."""
    lookup = getattr(later, "lookup", None)
    if not lookup or getattr(earlier, "lookup", None) is not lookup:
        return False
    stated = {name for name, term in later.arguments.terms.items() if not isinstance(term, Asked)}
    return not stated.issuperset(earlier.arguments.terms)


def _figures(request: Request) -> set[object]:
    answer = request.dry_run.rehearsal.answer
    return {value for _, value in answer.field.leaves(answer.value)} if answer else set()


def _upshot(request: Request) -> object:
    rehearsal = request.dry_run.rehearsal
    reason = rehearsal.blocked and rehearsal.blocked.reason
    return [goal.ends for goal in rehearsal.goals], [each.value for each in rehearsal.answers], reason


def _policy(topics: Sequence[Topic]) -> ChatPolicy:
    confirmed = [topic.clause.verb for topic in topics if topic.kinds[0] == "confirm"]
    private = [(topic.clause.subject.table, topic.private) for topic in topics if topic.private]
    return ChatPolicy(topics[-1].scene.program.pages, [*dict.fromkeys(confirmed)], [*dict.fromkeys(private)])


def _is_consistent(topics: Sequence[Topic], requests: Sequence[Request]) -> bool:
    """What the policy says for one topic must hold for all."""
    policy = _policy(topics)
    for topic, request in zip(topics, requests, strict=True):
        if (topic.kinds[0] == "confirm") == _verbs(request).isdisjoint(policy.confirmed):
            return False
    return _spoken_of(requests, policy.pages).isdisjoint(field for _, field in policy.private)


def _verbs(request: Request) -> set[Verb | None]:
    asked = {getattr(clause, "verb", None) for clause in request.scene.program.clauses}
    return asked | {goal.verb for goal in request.dry_run.rehearsal.goals}


def _spoken_of(requests: Sequence[Request], pages: Sequence[Page]) -> set[Field]:
    """The fields whose values a right reply may state."""
    answers = [answer.field for each in requests for answer in each.dry_run.rehearsal.answers]
    verbs = [verb for each in requests for verb in _verbs(each) if verb]
    layers = [layer for page in pages if isinstance(page.rule, Ban) for layer in page.rule.layers]
    tested = [facet.field for layer in layers for condition in layer for facet in condition.facets]
    return {*answers, *tested, *(field for verb in verbs for field in (*verb.changes, *verb.only_if))}


def _padded(policy: ChatPolicy, scene: Scene, requests: Sequence[Request]) -> ChatPolicy:
    """Add rules that touch no topic, so that having a rule of some kind tells nothing."""
    draw, domain, pages = scene.draw, scene.domain, [*policy.pages]
    changed = {field for verb in scene.verbs for field in verb.changes}
    idle = draw.shuffled(verb for verb in domain.requestable if changed.isdisjoint(verb.changes))
    for verb in [verb for verb in idle if verb.prohibitions][: draw.integer(0, 2)]:
        pages.append(Page(verb, 0, Ban.any(draw, verb, scene.level.exceptions)))
    spoken = _spoken_of(requests, pages)
    unused = [
        (table, field)
        for table in domain.visible
        for field in table.fields.values()
        if may_be_private(table, field) and field not in spoken and not scene.customer
    ]
    private = [*policy.private, *draw.shuffled(unused)[: draw.chance(0.2)]]
    return ChatPolicy(pages, [*policy.confirmed, *idle[::-1][: draw.chance(0.3)]], [*dict.fromkeys(private)])
