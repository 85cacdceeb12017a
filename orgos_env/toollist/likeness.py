"""Which tools are alike, and which are so alike that a request for one could be meant for the other."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.phrases import ABOUT
from orgos_env.toollist.meaning.roles import SCOPES
from orgos_env.toollist.meaning.words import stems, verb_class
from orgos_env.toollist.tool import KnownTool

_FAMILIES = {"add": "create", "post": "create", "send": "create", "remove": "delete"}
_WINDOW, _NEIGHBOURS = 24, 24
_NAME_WEIGHT, _COVERED_WEIGHT = 3, 0.4


class ToolSet(NamedTuple):
    """`withheld` are like those that are `shown`, but none of these can do what they do."""

    shown: Sequence[KnownTool]
    withheld: Sequence[KnownTool]


@lru_cache(maxsize=16384)
def _topic(job: ToolJob) -> frozenset[str]:
    """The nouns that any request for it has."""
    heads = {chunk.stems[-1] for chunk in job.phrase.chunks if chunk.words and chunk.words[-1].islower()}
    things = {noun for slot in job.needs.always if slot.role.key == "id" for noun in slot.nouns}
    return frozenset((heads | things) - ABOUT - {*SCOPES, "account"} | {job.phrase.subject.stems[-1]} - ABOUT)


def could_serve(other: ToolJob, job: ToolJob, loosely: bool = False) -> bool:
    """Whether a request for a job might be served by another. In doubt it says yes, which only keeps the two apart.

    `loosely` also counts a list that would show a record, and a record that would show its list.
    """
    if other.reads != job.reads or not _topic(job) <= other.vocabulary or _of_other_sorts(other, job):
        return False
    if job.reads:
        return loosely or (_same_sight(other, job) and _could_carry(other, job))
    return _same_deed(other, job) and _could_carry(other, job)


def _of_other_sorts(one: ToolJob, two: ToolJob) -> bool:
    """As secret scanning alerts and code scanning alerts are."""
    subjects = [[word.lower() for word in job.phrase.subject.words if word.islower()] for job in (one, two)]
    sorts = [
        {*stems(" ".join(words[:-1]))} & {*stems(job.tool)}
        for words, job in zip(subjects, (one, two), strict=True)
    ]
    return bool(sorts[0] - two.vocabulary and sorts[1] - one.vocabulary)


def _same_sight(other: ToolJob, job: ToolJob) -> bool:
    """A list of commits is no list of branches, though it takes a branch. What a search finds is less sure."""
    if not (other.lists and job.lists):
        return other.lists == job.lists
    subject = other.phrase.subject
    shown = subject.stems if "and" in subject.words else subject.stems[-1:]
    is_open = other.phrase.kind == "search" and not subject.is_plural
    named = {*shown, *stems(other.tool)[-1:]}
    return is_open or "result" in shown or not named.isdisjoint(job.phrase.subject.stems)


def _same_deed(other: ToolJob, job: ToolJob) -> bool:
    kinds = {_FAMILIES.get(each.phrase.kind, each.phrase.kind) for each in (other, job)}
    is_named = not other.fixed and job.phrase.kind in map(verb_class, stems(other.tool))
    is_general = len(kinds & {"create", "update"}) == 1 and "delete" not in kinds
    return len(kinds) == 1 or is_named or is_general


def _could_carry(other: ToolJob, job: ToolJob) -> bool:
    """Whether each has room for as many ids, and as many other values, as the other needs."""
    needed = [{*stems(slot.noun)} for slot in other.slots if slot.required and slot.role.key == "id"]
    if any(nouns and nouns.isdisjoint(job.vocabulary) for nouns in needed):
        return False  # It needs the id of something that the request never speaks of.

    def counts(each: ToolJob, required: bool) -> Counter[bool]:
        slots = [
            slot for slot in each.slots if slot.role.key not in SCOPES and (slot.required or not required)
        ]
        return Counter(slot.role.key == "id" for slot in slots)

    return counts(other, True) <= counts(job, False) and counts(job, True)[True] <= counts(other, False)[True]


def _clash(one: KnownTool, two: KnownTool, loosely: bool = False) -> bool:
    return any(could_serve(a, b, loosely) or could_serve(b, a, loosely) for a in one.jobs for b in two.jobs)


def uncontested(tools: Sequence[KnownTool]) -> list[ToolJob]:
    """The jobs that only their own tool could do."""
    jobs, by_word = [job for tool in tools for job in tool.jobs], defaultdict(list)
    for job in jobs:
        for word in job.vocabulary:
            by_word[word].append(job)

    def is_contested(job: ToolJob) -> bool:
        rivals = min((by_word[word] for word in _topic(job)), key=len, default=jobs)
        return any(other.tool != job.tool and could_serve(other, job) for other in rivals)

    return [job for job in jobs if not is_contested(job)]


def tool_sets(tools: Sequence[KnownTool], size: int) -> list[ToolSet]:
    """Sets of alike tools that hold every tool between them. No set has two that could be taken for each other."""
    index, covered, sets = _Index(tools), set[int](), []
    for first in range(len(tools)):
        if first in covered:
            continue
        alike, shown = index.nearest(first, max(_NEIGHBOURS, 2 * size)), [first]
        weights = {at: each * (_COVERED_WEIGHT if at in covered else 1) for at, each in alike.items()}
        for at in sorted(alike, key=lambda at: (-weights[at], at in covered)):
            if len(shown) < size and not any(_clash(tools[at], tools[each]) for each in shown):
                shown.append(at)
        covered.update(shown)
        rest = (tools[at] for at in alike if at not in shown)
        withheld = [each for each in rest if not any(_clash(each, tools[at], loosely=True) for at in shown)]
        sets.append(ToolSet([tools[at] for at in shown], withheld[:size]))
    return sets


class _Index:
    """Rare words count most. A common word links a tool only to those near it in the list, so time is linear."""

    def __init__(self, tools: Sequence[KnownTool]) -> None:
        self._words = [Counter(_words(tool)) for tool in tools]
        self._holders = defaultdict[str, list[int]](list)
        for at, words in enumerate(self._words):
            for word in words:
                self._holders[word].append(at)
        self._weights = {
            word: math.log(1 + len(tools) / len(found)) ** 2 for word, found in self._holders.items()
        }
        self._lengths = [
            math.sqrt(sum(self._weights[word] * n * n for word, n in each.items())) for each in self._words
        ]

    def nearest(self, first: int, most: int) -> dict[int, float]:
        """The likeness of the most alike, in order."""
        count = len(self._words)
        scores = Counter({at % count: 0.0 for at in range(first + 1, first + min(count, most))})
        for word, times in self._words[first].items():
            holders = self._holders[word]
            middle = bisect(holders, first)
            for at in holders[max(middle - _WINDOW, 0) : middle + _WINDOW]:
                scores[at] += self._weights[word] * times * self._words[at][word] / self._lengths[at]  # type: ignore[assignment]
        # Rounded, since logarithms may differ in their last digit between machines.
        ranked = sorted((at for at in scores if at != first), key=lambda at: (-round(scores[at], 6), at))
        return {at: round(scores[at], 6) for at in ranked[:most]}


def _words(tool: KnownTool) -> Iterable[str]:
    return [*stems(tool.name) * _NAME_WEIGHT, *sorted({word for job in tool.jobs for word in job.vocabulary})]
