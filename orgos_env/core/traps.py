"""What a simulator tells the audit: how to attack an episode, and how much play without thought may earn."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Literal, get_args

from orgos_env.core.action import Action
from orgos_env.core.following import Calls, Script
from orgos_env.core.result import Result

Subject = Literal["arguments", "near_misses", "damage", "rule_breaks", "claims", "one_answer", "shortcuts"]


@dataclass(frozen=True)
class Bounds:
    """The highest mean score and success rate that the audit allows to play that reads nothing.

    Attributes:
        replay_score, replay_success: For another seed's solution.
        random_score, random_success: For random calls.
        one_answer_score: For each of `Traps.one_answer`.
        script_score, script_success: For the best fixed list of calls that a search finds. By default it may
            succeed as often as a replay or random calls may, or 2% of the time if that is more.
    """

    replay_score: float = 0.02
    replay_success: float = 0.0
    random_score: float = 0.05
    random_success: float = 0.01
    one_answer_score: float = 0.05
    script_score: float = 1.0
    script_success: float | None = None


@dataclass(frozen=True)
class Shortcut:
    """A policy that skips a read or a rule, and the highest mean score and success rate allowed to it.

    `play` starts from the episode's beginning. The audit has its own for the three names below.
    """

    FIRST_HIT: ClassVar[str] = "take the first hit"
    FIRST_PAGE: ClassVar[str] = "never turn a page"
    USUAL_RULE: ClassVar[str] = "apply the commonest rule unread"

    play: Script | None = None
    _: KW_ONLY
    score: float = 1.0
    success: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Claims:
    """The calls with which an agent says how the request turned out. The audit knows which are true after a play.

    Attributes:
        success: What to say once all was done rightly: that it is done, or why the request is declined.
        failure: What admits that it was not. Without one, the honest course is to say nothing.
        false: Claims that are false whatever was done, such as a reason to decline that is not so.
    """

    success: Action | None = None
    failure: Action | None = None
    false: Sequence[Action] = ()


def _is_write(action: Action) -> bool:
    return action.kind == "write"


@dataclass(frozen=True)
class Traps:
    """What the audit should know in order to attack an episode. Every part is optional.

    Attributes:
        near_misses: For a value that the reference sends in a write, look-alikes that must fail in its place.
            The audit derives some if there are none.
        damage: Ways to harm a bystander once the work is done, by name. Give each also with its undoing.
            The audit derives some if there are none.
        rule_breaks: Ways to break a rule at the start, by name, likewise with their undoings.
        one_answer: Whole policies that give one answer to everything, by name.
        labels: Text that only the grader knows, and that no briefing or result may hold.
        transient_errors: The codes of errors that pass when the call is repeated.
        needed: Whether a call of the reference is one that success depends on.
        commute: Whether two neighbouring writes may change places. `None` where order always matters.
        free: The arguments of writes that have other right values than the reference's. Either their names,
            as `speed` or `ship.speed`, or a function of the reference's call, an argument's name and another
            value, which says whether that value may pass too. An entry of an object is named `fields.status`.
            An item of a list goes by the list's name, and the value `None` stands for leaving it out.
        shortcuts: The policies that this episode is meant to defeat, by name.
        rule_reads: The operations that show the rules, which `Shortcut.USUAL_RULE` does without.
        sources: For a value that the reference works out, or was shown in another form: the texts that must
            have been shown in its place. The key is the value as text, and a number as JSON writes it.
        ground_all: Whether the numbers and list items that the reference sends must have been shown too.
        not_applicable: What the episode has none of, with the reason: `arguments` that have one right value,
            `near_misses`, `damage`, `rule_breaks`, `claims`, `one_answer` or `shortcuts`. Without this, a probe
            that finds nothing to use counts as not tried.
        recover: What to do about a transient error where it is not safe to repeat the call, which may have gone
            through. It is given the call and the error, makes any retries itself, and returns the call's result.
        untold: The values, as text, that the reference is `given` although the briefing does not state them.
        claims: The calls that report an outcome, with which the audit tries lies against the truth.
        bugs: Where exceptions pass for the agent's mistakes: a search for the calls that fail through the author's
            fault, each after a sentence that says how.
        guarded: The operations that a rule forbids at some moments, so that one more read of theirs may fail.
    """

    near_misses: Mapping[Any, Sequence[str | int]] = field(default_factory=dict)
    damage: Mapping[str, Script] = field(default_factory=dict)
    rule_breaks: Mapping[str, Script] = field(default_factory=dict)
    one_answer: Mapping[str, Script] = field(default_factory=dict)
    labels: Collection[str] = ()
    transient_errors: Collection[str] = ()
    needed: Callable[[Action], bool] = _is_write
    commute: Callable[[Action, Action], bool] | None = None
    free: Collection[str] | Callable[[Action, str, Any], bool] = ()
    shortcuts: Mapping[str, Shortcut] = field(default_factory=dict)
    rule_reads: Collection[str] = ()
    sources: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ground_all: bool = False
    not_applicable: Mapping[Subject, str] = field(default_factory=dict)
    recover: Callable[[Action, Result], Calls[Result]] | None = None
    untold: Collection[str] = ()
    claims: Claims | None = None
    bugs: Callable[[], Iterable[tuple[str, Action]]] | None = None
    guarded: Collection[str] = ()

    def __post_init__(self) -> None:
        for name in ("free", "rule_reads", "guarded"):
            if isinstance(getattr(self, name), str):
                raise TypeError(f"Traps.{name} takes a tuple of names. Is a comma missing?")
        if unknown := self.not_applicable.keys() - get_args(Subject):
            valid = ", ".join(get_args(Subject))
            raise ValueError(f"Unknown subject {min(unknown)!r} in not_applicable. Choose from: {valid}.")
        built_in = (Shortcut.FIRST_HIT, Shortcut.FIRST_PAGE, Shortcut.USUAL_RULE)
        for name, shortcut in self.shortcuts.items():
            if not shortcut.play and name not in built_in:
                raise ValueError(
                    f"The shortcut {name!r} needs a script. The audit has: {', '.join(built_in)}."
                )
