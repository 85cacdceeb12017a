"""Single requests, and the turns that are made of them."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from orgos_env.core import Draw
from orgos_env.core.chat import Expected, UserTurn
from orgos_env.toollist.drawing.calls import DrawnCall
from orgos_env.toollist.drawing.values import Undrawable
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.roles import SCOPES
from orgos_env.toollist.meaning.words import stems
from orgos_env.toollist.play.results import texts_in
from orgos_env.toollist.play.toolbox import Toolbox
from orgos_env.toollist.play.turns import PlannedTurn, readable
from orgos_env.toollist.voice import replies
from orgos_env.toollist.voice.given import Template
from orgos_env.toollist.voice.mentions import said_of
from orgos_env.toollist.voice.sentence import Sentence
from orgos_env.toollist.voice.speech import after, say, wording

_GIVEN_SHARE, _SAME_SCOPE, _POINTING_SHARE, _APART_SHARE = 0.7, 0.7, 0.6, 0.25


def _repository(call: DrawnCall) -> dict[str, Any]:
    """The arguments that name it, if the call has just one."""
    places = [(slot, value) for slot, value in call.facts() if slot.role.key in SCOPES]
    is_one = sorted(slot.role.key for slot, _ in places) == ["owner", "repository"]
    return {slot.name: value for slot, value in places if is_one}


def _is_unplaced(call: DrawnCall) -> bool:
    """Whether it could have been held to one repository, and names none."""
    job = call.job
    could_be = any(slot.role.key == "repository" for slot in job.slots) or job.lists
    is_about = "repository" in job.vocabulary and job.phrase.subject.stems[-1] not in SCOPES
    return could_be and is_about and not any(slot.role.mention for slot, _ in call.facts())


class ToolUser:
    """A user, who stays in one place for much of a conversation.

    Attributes:
        salt: What the conversation's results are drawn from.
        said: Every argument that has come up so far, with its latest value.
        asked: The calls that the earlier topics were about.
    """

    def __init__(self, toolbox: Toolbox, draw: Draw, extras: Sequence[int]) -> None:
        self.toolbox, self.draw, self._extras = toolbox, draw, extras
        self.salt = draw.integer(0, 2**31)
        self.said: dict[str, Any] = {}
        self.asked: list[DrawnCall] = []

    def job(self) -> ToolJob:
        return self.draw.choice(self.draw.choice(self.toolbox.by_tool))

    def call(self, job: ToolJob, given: Mapping[str, Any] = {}) -> DrawnCall:
        scopes = [
            slot.name for slot in job.needs.always if slot.role.key in SCOPES and slot.name in self.said
        ]
        stays = self.draw.chance(_SAME_SCOPE) and job.phrase.subject.stems[-1] not in SCOPES
        kept = {name: self.said[name] for name in scopes if stays}
        return self.toolbox.every[job.tool].call(
            job, self.draw, self.draw.choice(self._extras), kept | dict(given)
        )

    def request(self, job: ToolJob, earlier: Sequence[DrawnCall] = ()) -> tuple[DrawnCall, str]:
        """`earlier` is what the same message has asked for so far."""
        if template := self.template(job, asks=False):
            with suppress(Undrawable):
                return self.noted(*template.draw(self.draw))
        call = self.call(job)
        return self.noted(call, self._placed(call, earlier))

    def _placed(self, call: DrawnCall, earlier: Sequence[DrawnCall]) -> str:
        """Its repository is in the request, beside it, or pointed at if no other has come up."""
        draw, places = self.draw, _repository(call)
        if not places or call.job.phrase.subject.stems[-1] in SCOPES:
            return self.worded(call)
        others = [each for each in (*self.asked, *earlier) if places.keys() & each.arguments.keys()]
        is_same = others and all(_repository(each) == places for each in others)
        if is_same and (earlier or draw.chance(_POINTING_SHARE)):
            return self.worded(call, wholes=dict.fromkeys(places, wording("same_place", draw)))
        if earlier or not draw.chance(_APART_SHARE):
            return self.worded(call)
        place = said_of([fact for fact in call.facts() if fact.slot.name in places], draw)[0].mention(draw)
        request = self.worded(call, known=places)
        if draw.chance(0.25):
            return f"{request} {say('place_after', draw, place)}"
        return after(say("place_before", draw, place), request)

    def template(self, job: ToolJob, asks: bool) -> Template | None:
        """One from the side file, most of the time."""
        own = [
            each
            for each in self.toolbox.every[job.tool].templates
            if each.job is job and bool(each.missing) == asks
        ]
        return self.draw.choice(own) if own and self.draw.chance(_GIVEN_SHARE) else None

    def worded(
        self,
        call: DrawnCall,
        missing: Collection[str] = (),
        known: Collection[str] = (),
        wholes: Mapping[str, str] = {},
    ) -> str:
        request = Sentence(call, self.draw, missing, known, wholes).request()
        if call.job.needs_consent:
            return f"{request} {wording('consent', self.draw)}"
        if _is_unplaced(call) and any(stems(name) == ["repository"] for name in self.said):
            return f"{request} {wording('everywhere', self.draw)}"
        return request

    def noted(self, call: DrawnCall, message: str) -> tuple[DrawnCall, str]:
        self.said |= call.arguments
        return call, message

    def turn(self, message: str, *calls: DrawnCall, follows: bool = False) -> PlannedTurn:
        """One in which the calls must be made."""
        toolbox = self.toolbox
        results = [
            toolbox.results.of(toolbox.shown[each.job.tool], each.arguments, self.salt) for each in calls
        ]
        reads, reply = all(each.job.reads for each in calls), replies.account(calls, results, self.draw)
        found = [*texts_in(results)]
        context = [*found, *texts_in([each.arguments for each in calls])]
        if reads:
            cues = [
                *(noun for each in calls for noun in each.job.phrase.subject.stems[-1:]),
                *found,
                "result",
            ]
            expected = Expected("acknowledge", message, reply, cues=cues, context=context, wrote=True)
        else:
            expected = Expected("report", message, reply, context=context)
        return PlannedTurn(
            UserTurn("answer" if reads else "act", message, follows), readable(expected), calls, results
        )
