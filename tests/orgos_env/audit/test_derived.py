"""The audit changes each argument, and finds near misses, bystanders and undoings for itself."""

from dataclasses import replace

import pytest

from orgos_env.audit import ProbeName, audit
from orgos_env.core import Traps
from tests.support.billing import Books, Credit, ListInvoices, ReadPolicy, Refund, billing, problems
from tests.support.depot import Depot, env_of
from tests.support.lockers import LockerEnv, Room


def overlooking(*names, free=None):
    class Lax(Books):
        def right(self, note):
            return all(note[name] == value for name, value in self.wanted.items() if name not in names)

        def traps(self):
            return Traps(free=free) if free else Traps()

    return Lax


def judging(test):
    return type("Lax", (Books,), {"right": lambda self, note: test(note, self.wanted)})


class AnyNote(Books):
    def right(self, note):
        return True


def test_a_sound_task_passes_with_derived_traps_alone():
    report = audit(billing(), episodes=12)
    assert report.passed, report
    assert {report.rows[row] for row in (ProbeName.ARGUMENT, ProbeName.SWAP, ProbeName.DAMAGE)} == {"pass"}


def test_a_goal_that_any_credit_note_meets_is_caught_and_the_calls_show_it():
    env = billing(AnyNote)()
    report = audit(env, episodes=1)
    assert {finding.row for finding in report.findings} == {
        ProbeName.ARGUMENT,
        ProbeName.SWAP,
        ProbeName.DAMAGE,
    }
    for finding in report.findings:
        env.reset(seed=finding.key.seed)
        for call in finding.calls:
            env.step(call)
        state = env.episode.state
        assert env.grade.success
        assert state.notes != [state.wanted]


@pytest.mark.parametrize("name", ["invoice_id", "dollars", "method", "lines", "notify"])
def test_each_argument_that_the_grader_overlooks_is_named(name):
    assert f"as {name} in credit succeeds" in problems(
        audit(billing(overlooking(name)), episodes=1), ProbeName.ARGUMENT
    )


@pytest.mark.parametrize(
    ("name", "test", "words"),
    [
        ("dollars", lambda sent, right: sent >= right, "as dollars"),
        ("dollars", lambda sent, right: sent <= right, "as dollars"),
        ("lines", lambda sent, right: sent and set(sent) <= set(right), "Leaving out 'L-"),
        ("method", lambda sent, right: sent in (right, "cheque"), "Sending 'cheque'"),
    ],
)
def test_a_grader_that_is_lax_on_one_side_is_caught(name, test, words):
    books = judging(
        lambda note, wanted: note | {name: wanted[name]} == wanted and test(note[name], wanted[name])
    )
    assert words in problems(audit(billing(books), episodes=4), ProbeName.ARGUMENT)


@pytest.mark.parametrize(
    ("free", "passes"),
    [
        (["method"], True),
        (["credit.method"], True),
        (lambda call, name, value: (call.operation, name) == ("credit", "method"), True),
        (["void.method", "dollars"], False),
        (lambda call, name, value: value == "card", False),
    ],
)
def test_a_task_may_declare_an_argument_or_some_of_its_values_free(free, passes):
    assert audit(billing(overlooking("method", free=free)), episodes=3).passed is passes


def test_a_record_that_no_result_shows_is_found_in_the_state():
    class Direct(Refund):
        def build(self, key):
            books = super().build(key)
            books.given = books.wanted
            books.briefing = f"Credit {books.wanted}."
            return books

        def solve(self, given):
            yield Credit(**given)

    assert audit(billing(Books, Direct), episodes=2).passed
    report = audit(billing(overlooking("invoice_id"), Direct), episodes=1)
    assert "Sending 'INV-" in problems(report, ProbeName.ARGUMENT)


def test_the_answer_that_ends_an_episode_is_changed_too():
    class Answer(ReadPolicy):
        kind = "final"
        total: str

        def apply(self, books):
            books.notes.append(books.wanted)
            return {}

    class Report(Refund):
        def solve(self, given):
            yield Answer(total=str((yield ListInvoices(customer=given))["rows"][0]["dollars"]))

    env = billing(Books, Report)
    env.simulator = replace(env.simulator, catalog=type(env.simulator.catalog)([ListInvoices, Answer]))
    assert "as total in answer succeeds" in problems(audit(env, episodes=1), ProbeName.ARGUMENT)


def test_a_near_miss_is_the_row_most_like_the_target_and_gets_the_reads_too():
    class Twins(overlooking("invoice_id")):
        def __init__(self, key):
            super().__init__(key)
            target = self.invoices[self.wanted["invoice_id"]]
            rows = list(self.invoices.values())
            rows[rows.index(target) ^ 1]["dollars"] = target["dollars"]
            self.twin = rows[rows.index(target) ^ 1]["id"]

    env = billing(Twins)()
    env.reset(seed=0)
    assert f"on {env.episode.state.twin} in place of" in problems(audit(env, episodes=1), ProbeName.SWAP)


def test_a_grader_that_ignores_other_records_is_caught():
    class Careless(Books):
        def damage(self):
            return ()

    assert "followed by credit on INV-" in problems(audit(billing(Careless), episodes=1), ProbeName.DAMAGE)


def test_a_bystander_that_has_only_a_number_is_found(monkeypatch):
    assert audit(LockerEnv, difficulties="easy", episodes=1).rows[ProbeName.DAMAGE] == "pass"
    monkeypatch.setattr(Room, "grade", lambda room, grade=Room.grade: replace(grade(room), damage=()))
    report = audit(LockerEnv, difficulties="easy", episodes=1)
    assert "followed by open_locker" in problems(report, ProbeName.DAMAGE)


def test_damage_that_is_forgiven_once_undone_is_caught():
    class Forgetful(Books):
        def damage(self):
            return tuple(note["invoice_id"] for note in self.notes if not self.right(note))

    class Recalled(Depot):
        def damage(self):
            return tuple(id for id in super().damage() if self.shipped[id] != "recall")

        def traps(self):
            return Traps()

    assert "undone by void" in problems(audit(billing(Forgetful), episodes=1), ProbeName.DAMAGE)
    assert "undone by ship" in problems(
        audit(env_of(Recalled), difficulties="medium", episodes=1), ProbeName.DAMAGE
    )


def test_a_write_that_changes_nothing_is_no_damage_even_if_it_is_logged():
    class Shipped(Depot):
        """The other parcels have all left, by any way that one might name."""

        def perform(self, action):
            result = super().perform(action)
            self.shipped = {id: speed for id, speed in self.shipped.items() if id in self.targets}
            return result

        def damage(self):
            return ()

        def traps(self):
            return Traps()

    assert audit(env_of(Shipped), difficulties="medium", episodes=4).rows[ProbeName.DAMAGE] == "pass"


def test_a_made_up_play_that_raises_is_not_tried_and_no_finding():
    class Brittle(Books):
        def perform(self, action):
            if getattr(action, "dollars", 0) == self.wanted["dollars"] + 1:
                raise OverflowError
            return super().perform(action)

    report = audit(billing(Brittle), episodes=2)
    assert report.passed, report
    assert "OverflowError in perform, test_derived.py" in report.untried[ProbeName.ARGUMENT][0]
