"""What a task or a simulator states about itself changes what the audit asks of it."""

import copyreg
from dataclasses import replace
from functools import cache

import pytest

from orgos_env.audit import ProbeName, audit
from orgos_env.core import Traps
from tests.support.billing import Books, Credit, ReadPolicy, Refund, billing, problems
from tests.support.depot import Depot, DepotEnv, Dispatch, HashOrder, env_of, simulator


def stating(state, **traps):
    return type("Stated", (state,), {"traps": lambda self: replace(state.traps(self), **traps)})


def test_a_strict_audit_fails_on_what_was_not_tried_and_says_why():
    lenient, strict = (audit(billing(), episodes=2, strict=strict) for strict in (False, True))
    assert (lenient.passed, strict.passed, strict.findings) == (True, False, [])
    assert set(strict.untried) == {
        ProbeName.ONE_ANSWER,
        ProbeName.SHORTCUT,
        ProbeName.RULE,
        ProbeName.PROCESS,
    }
    assert repr(lenient).startswith("No findings. 4 of 25 probes were not tried")
    assert repr(strict).startswith("The strict audit is not passed. 4 of 25")
    assert "- break a rule: Give ways to break one in `Traps.rule_breaks`" in repr(lenient)


def test_a_probe_that_does_not_apply_is_neither_played_nor_missed():
    reasons = dict.fromkeys(["one_answer", "shortcuts", "rule_breaks", "arguments"], "There are none.")
    report = audit(billing(stating(Books, not_applicable=reasons)), episodes=2)
    assert set(report.untried) == {ProbeName.PROCESS}
    assert {(v.status, v.note) for v in report.verdicts if v.row in (ProbeName.RULE, ProbeName.ARGUMENT)} == {
        ("n/a", "There are none.")
    }


def test_a_sound_task_that_states_everything_passes_a_strict_audit():
    report = audit(DepotEnv, episodes=2, strict=True)
    assert report.passed, report


def test_only_the_pairs_on_offer_are_audited():
    class OnlyHard(Dispatch):
        def offers(self, difficulty):
            return difficulty == "hard"

    assert {verdict.difficulty for verdict in audit(env_of(OnlyHard), episodes=1).verdicts} == {"hard"}
    with pytest.raises(ValueError, match="does not offer the task 'dispatch' at the difficulty 'medium'"):
        audit(env_of(OnlyHard), difficulties="medium")


@pytest.mark.parametrize("case_sensitive", [False, True])
def test_a_simulator_may_say_that_letter_case_matters(case_sensitive):
    class Exact(Books):
        def find(self, invoice_id):
            return super().find(invoice_id if invoice_id.isupper() else "")

    assert audit(billing(Exact, case_sensitive=case_sensitive), episodes=1).passed is case_sensitive


class Flaky(Books):
    """The first credit note times out. On odd seeds it has gone through, and a second one is damage."""

    def __init__(self, key):
        super().__init__(key)
        self.fault, self.lands = True, key.seed % 2

    def perform(self, action):
        if not (self.fault and isinstance(action, Credit)):
            return super().perform(action) | {"notes": len(self.notes)}
        if self.lands:
            super().perform(action)
        self.fault = False
        return {"error": "timeout"}

    def damage(self):
        return super().damage() + ("duplicate",) * (len(self.notes) > 1)

    def quality(self):
        return 1.0 if self.steps <= 7 + (not self.lands) else 0.9

    def grade(self):
        return replace(super().grade(), quality=self.quality())

    def traps(self):
        return Traps(transient_errors=["timeout"], recover=look_first)


def look_first(action, error):
    return {} if (yield ReadPolicy())["notes"] else (yield action)


class Careful(Refund):
    def solve(self, given):
        steps = super().solve(given)
        action = next(steps)
        while not isinstance(action, Credit):
            action = steps.send((yield action))
        yield from look_first(action, (yield action))


def test_a_call_that_may_have_gone_through_is_recovered_as_the_task_says():
    report = audit(billing(Flaky, Careful), episodes=4)
    assert report.passed, report
    assert {verdict.checks for verdict in report.verdicts if verdict.row is ProbeName.DROP} == {4}
    assert not audit(billing(stating(Flaky, recover=None), Careful), episodes=2).passed


class InCents(Books):
    """The reference must work out the dollars, and is shown each line in another form."""

    def perform(self, action):
        result = super().perform(action)
        for row in result.get("rows", ()):
            row["cents"] = 100_000 + 100 * row.pop("dollars")
            row["lines"] = [line[2:] for line in row["lines"]]
        return result


class Convert(Refund):
    def credit(self, row, method):
        lines = [f"L-{line}" for line in row["lines"]]
        return super().credit(row | {"dollars": row["cents"] // 100 - 1000, "lines": lines}, method)


@pytest.mark.parametrize(
    ("ground_all", "explained", "unshown"),
    [
        (False, "", None),
        (True, "lines", "dollars"),
        (True, "dollars", "lines"),
        (True, "dollars lines", None),
    ],
)
def test_grounding_takes_in_numbers_and_list_items_and_accepts_their_sources(ground_all, explained, unshown):
    class Sourced(InCents):
        def traps(self):
            dollars, lines = self.wanted["dollars"], self.wanted["lines"]
            sources = {str(dollars): [str(100_000 + 100 * dollars)]} if "dollars" in explained else {}
            sources |= {line: [line[2:]] for line in lines if "lines" in explained}
            return Traps(sources=sources, ground_all=ground_all)

    env = billing(Sourced, Convert)()
    env.reset(seed=0)
    wanted = env.episode.state.wanted
    value = {"dollars": wanted["dollars"], "lines": wanted["lines"][0]}.get(unshown)
    expected = f"The reference sends {value!r} in credit without having been shown it." if unshown else ""
    assert problems(audit(env, episodes=1), ProbeName.GROUNDING) == expected


def test_a_source_must_have_been_shown_and_a_shown_number_needs_none():
    class Sourced(InCents):
        def traps(self):
            return Traps(sources={str(self.wanted["dollars"]): ["the tariff"]}, ground_all=True)

    assert audit(billing(Sourced, Convert), episodes=1).rows[ProbeName.GROUNDING] == "fail"
    assert audit(billing(stating(Books, ground_all=True)), episodes=2).rows[ProbeName.GROUNDING] == "pass"


@pytest.mark.parametrize(("goal", "leaks"), [("shipped", False), ("alarm: on", False), ("ship: {}", True)])
def test_a_goals_name_is_a_leak_only_if_it_tells_of_this_episode(goal, leaks):
    class Named(Depot):
        def goals(self):
            return {goal.format(self.targets[0]): all(super().goals().values())}

        def progress(self):
            return float(all(self.goals().values()))

        def annotate(self, result):
            return result | {"state": next(iter(self.goals()))}

        def traps(self):
            return replace(super().traps(), labels=list(self.goals()))

    assert audit(env_of(Named), episodes=1).rows[ProbeName.LEAK] == ("fail" if leaks else "pass")


class MadeAtRunTime(type(DepotEnv)):
    """The metaclass of classes that pickle as the call that makes them."""


@cache
def made(state):
    return MadeAtRunTime("Made", (DepotEnv,), {"simulator": simulator(Dispatch(state)), "state": state})


copyreg.pickle(MadeAtRunTime, lambda cls: (made, (cls.state,)))


@pytest.mark.parametrize(("state", "status"), [(Depot, "pass"), (HashOrder, "fail")])
def test_another_process_reaches_a_class_that_was_made_at_run_time(state, status):
    assert audit(made(state), difficulties="medium", episodes=1).rows[ProbeName.PROCESS] == status
