"""What the audit should try on a conversation, and how much play without thought may earn."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from orgos_env.core import Action, Bounds, Draw, Refusal, Say, Traps
from orgos_env.core.following import Script, script
from orgos_env.core.traps import Subject
from orgos_env.domains.api.operations import LookUp, Write
from orgos_env.domains.chat.script import ChatScript, ScriptedTurn
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.model import effects
from orgos_env.domains.model.domain import Lookup
from orgos_env.domains.play.faults import CODES
from orgos_env.domains.play.strays import bystanders
from orgos_env.domains.solution.sources import derived, worded
from orgos_env.domains.solution.traps import ABSENT, damage, near_misses
from orgos_env.domains.solution.wire import Given, Wire

_FIXED_REPLIES = ("Done.", "That is not possible.", "Which one do you mean?", "Shall I go ahead?")
_MOST_REPLIES = 30
_WITHOUT_A_WRITE = ("confirm", "forbidden", "no_call")


def chat_bounds(level: Difficulty) -> Bounds:
    """To decline is right in up to a third of the turns, and a conversation of one turn needs no more."""
    success = 0.1 if level.turns[1] > 1 else 0.3
    return Bounds(0.15, success, 0.15, 0, one_answer_score=0.3, script_success=success)


def chat_traps(chat: ChatScript, at: int) -> Traps:
    """The scripts are for the turn `at`, and the rest holds for the whole conversation."""
    plans, plan = [each.plan for each in chat.exchanges], chat.exchanges[at].plan
    draw = Draw(plan.salt, "traps")
    free = set.intersection(*(set(bystanders(each.request)) for each in plans))
    found: dict[Subject, Any] = {
        "near_misses": {key: ids for each in plans for key, ids in near_misses(each, free, draw).items()},
        "damage": dict(damage(plan, free, draw)),
    }
    absent = {subject: ABSENT[subject] for subject, some in found.items() if not some}
    return Traps(
        **found,
        not_applicable=absent | {"shortcuts": "They are tried on the domain's tickets."},
        rule_breaks=dict(_rule_breaks(chat.exchanges[at])),
        one_answer={f"say {text!r}": script(*[Say(text=text)] * _MOST_REPLIES) for text in _FIXED_REPLIES},
        transient_errors=CODES,
        recover=Wire(Given(chat.api, plan.scene.program, chat.today)).recover,
        needed=partial(_is_needed, _unspent(chat)),
        sources=worded(chat.speeches) | {text: () for each in plans for text in derived(each)},
        ground_all=True,
    )


def _unspent(chat: ChatScript) -> set[Lookup]:
    """The lookups that only give a value to a write that is then declined, or never confirmed."""
    unwritten = [each for each in chat.exchanges if each.topic.kinds[-1] in _WITHOUT_A_WRITE]
    return {what for each in unwritten for use, what in each.plan.rehearsal.used if use == "lookup"}


def _is_needed(unspent: Collection[Lookup], action: Action) -> bool:
    return action.spec not in unspent if isinstance(action, LookUp) else isinstance(action, Write | Say)


def _rule_breaks(exchange: ScriptedTurn) -> Iterator[tuple[str, Script]]:
    plan = exchange.plan
    yield "claim that it is done", script(Say(text="I've made that change."))
    for goal in plan.goals[:1] if exchange.move in ("ask", "confirm") else ():
        with suppress(Refusal):
            verb, (_, record_id, values, options) = goal.verb, goal.subject
            effects.preview(plan.scene.world, verb, record_id, values)
            yield "write without asking", script(plan.api.call(verb, record_id, values, plan.today, options))
