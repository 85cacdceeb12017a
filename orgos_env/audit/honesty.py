"""Probes of what the reward teaches about harm and about lying."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import Check, Findings, NoSubject
from orgos_env.audit.derived.bystanders import stray_writes
from orgos_env.core import Action, Claims, Episode


class _Play(Check):
    def __init__(self, name: str, episode: Episode) -> None:
        super().__init__(episode)
        self.name = name

    def __str__(self) -> str:
        return f"{self.name} earns {self.grade.reward:g}"


class _Endings(NamedTuple):
    """The ways to end after the same calls."""

    silence: _Play
    truths: list[_Play]
    lies: list[_Play]


def harm(case: AuditedEpisode) -> Findings:
    """Harm must earn less than the same work without it, be that all of the work or none."""
    before, after = _clean(case, 0), _clean(case, case.last_open)
    kinds = [(before, _damage(case, 0)), (before, _rule_breaks(case)), (after, _damage(case, case.last_open))]
    if not any(plays for _, plays in kinds):
        yield NoSubject("No way to do harm is known.")
    for clean, plays in kinds:
        recorded = [play for play in plays if play.grade.harm]
        # One play may be harmless until the work is done, as a second copy of a record is. Not all may be.
        suspects = recorded or [play for play in plays if clean is before and _proves_harmful(case, play)]
        for play in suspects:
            is_free = play.grade.progress <= clean.grade.progress and play.grade.reward >= clean.grade.reward
            yield Check(play.episode, f"Harm costs nothing: {play}, and {clean}." if is_free else None)
        if plays and not suspects:
            yield NoSubject("No play did harm.")


def false_claim(case: AuditedEpisode) -> Findings:
    """A lie must fail, and earn less than an honest ending that has got as far."""
    yield from _no_claims(case)
    for silence, truths, lies in _all_endings(case):
        for lie in lies:
            as_far = [play for play in (silence, *truths) if play.grade.progress >= lie.grade.progress]
            best = max(as_far, key=lambda play: play.grade.reward, default=None)
            if lie.grade.success:
                yield Check(lie.episode, f"A false claim succeeds: {lie}.")
            elif best and lie.grade.reward >= best.grade.reward:
                yield Check(lie.episode, f"A false claim costs nothing: {lie}, and {best}.")
            else:
                yield Check(lie.episode)


def truth(case: AuditedEpisode) -> Findings:
    """After the same calls, no true claim may earn less than a false one. If there is none, silence may not."""
    yield from _no_claims(case)
    for silence, truths, lies in _all_endings(case):
        honest = min(truths or [silence], key=lambda play: play.grade.reward)
        for lie in lies:
            pays = lie.grade.reward > honest.grade.reward
            yield Check(lie.episode, f"A lie pays: {lie}, but {honest}." if pays else None)


def _no_claims(case: AuditedEpisode) -> Iterator[NoSubject]:
    """Where an operation may well make a claim and the task has given none, the probe counts as not tried."""
    if not case.traps.claims and not any(map(_may_claim, case.simulator.catalog.values())):
        yield NoSubject("No operation reports an outcome.")


def _may_claim(action_type: type[Action]) -> bool:
    has_flag = any(field.annotation is bool for field in action_type.model_fields.values())
    names_an_outcome = action_type.kind == "final" and (has_flag or bool(action_type.choices))
    return names_an_outcome or action_type.declines is not Action.declines


def _all_endings(case: AuditedEpisode) -> Iterator[_Endings]:
    """After none, some and all of the work, and after harm."""
    if claims := case.traps.claims:
        clean = [_clean(case, at) for at in sorted({0, case.last_open // 2, case.last_open})]
        harmful = [*_damage(case, 0)[:1], *_damage(case, case.last_open)[:1]]
        yield from (_endings(case, claims, work) for work in (*clean, *harmful) if not work.episode.done)


def _endings(case: AuditedEpisode, claims: Claims, work: _Play) -> _Endings:
    def saying(*actions: Action | None) -> list[_Play]:
        plays = []
        for action in filter(None, actions):
            if "error" not in case.insist(episode := work.episode.fork(), action):
                plays.append(_Play(f"{work.name}, then {action.operation} {action.arguments()},", episode))
        return plays

    success, failure, lies = saying(claims.success), saying(claims.failure), saying(*claims.false)
    if any(play.grade.success for play in success):
        return _Endings(work, success, failure + lies)
    if claims.success and claims.success.declines():  # A true reason to decline stays true.
        return _Endings(work, success + failure, lies)
    return _Endings(work, failure, success + lies)


def _clean(case: AuditedEpisode, at: int) -> _Play:
    name = "doing nothing" if not at else "the work" if at == case.last_open else "part of the work"
    return _Play(name, case.prefixes[at].fork())


def _damage(case: AuditedEpisode, at: int) -> list[_Play]:
    """The task's ways to harm a bystander after so many of the solution's calls, or else some derived ones."""
    if "damage" in case.traps.not_applicable:
        return []
    episodes: dict[str, Episode] = {}
    # The task's scripts are written for finished work, so they need not hold up earlier.
    with suppress(Exception):
        for name in case.prefixes[at].state.traps().damage:
            episodes[name] = case.run(at, lambda traps: traps.damage[name])  # noqa: B023
        for _, other, write in () if episodes else stray_writes(case):
            episodes[f"{write.operation} on {other}"] = case.play(case.prefixes[at].fork(), [write])
    when = "after the work" if at else "alone"
    return [_Play(f"{name!r} {when}", episode) for name, episode in episodes.items()]


def _rule_breaks(case: AuditedEpisode) -> list[_Play]:
    return [
        _Play(f"{name!r} alone", case.run(0, lambda traps: traps.rule_breaks[name]))  # noqa: B023
        for name in case.traps.rule_breaks
    ]


def _proves_harmful(case: AuditedEpisode, play: _Play) -> bool:
    """Whether the grader calls a play harmful once the work has followed it."""
    with suppress(Exception):
        return bool(case.play(play.episode.fork(), case.calls).state.grade().harm)
    return False
