"""The audit skips reads, pages and rules, and searches for a script that needs no reading at all."""

import pytest

from orgos_env.audit import ProbeName, audit
from orgos_env.core import Bounds, Shortcut, Traps
from tests.support.billing import Books, Credit, billing, problems

FIRST_HIT, FIRST_PAGE, USUAL_RULE = Shortcut.FIRST_HIT, Shortcut.FIRST_PAGE, Shortcut.USUAL_RULE


def defeating(books, name, bounds=Shortcut(success=0.3), **traps):  # noqa: B008
    return billing(type("Stated", (books,), {"traps": lambda self: Traps(shortcuts={name: bounds}, **traps)}))


class TargetFirst(Books):
    def draw_position(self, draw):
        return 0


class TargetSecond(Books):
    def draw_position(self, draw):
        return 1


class OneRule(Books):
    def draw_method(self, draw):
        return "card"


@pytest.mark.parametrize(
    ("name", "broken", "sound", "traps"),
    [
        (FIRST_HIT, TargetFirst, TargetSecond, {}),
        (FIRST_PAGE, TargetSecond, Books, {}),
        (USUAL_RULE, OneRule, Books, {}),
        (USUAL_RULE, OneRule, Books, {"rule_reads": ["read_policy"]}),
    ],
)
def test_a_shortcut_is_caught_only_where_it_pays(name, broken, sound, traps):
    assert f"{name}: mean score 1.000" in problems(
        audit(defeating(broken, name, **traps), episodes=10), ProbeName.SHORTCUT
    )
    assert audit(defeating(sound, name, **traps), episodes=10).rows[ProbeName.SHORTCUT] == "pass"


@pytest.mark.parametrize(
    ("name", "books", "skipped"),
    [(FIRST_PAGE, TargetSecond, "offset"), (USUAL_RULE, OneRule, "read_policy")],
)
def test_the_finding_succeeds_without_the_skipped_read(name, books, skipped):
    env = defeating(books, name, Shortcut(score=0), rule_reads=["read_policy"])()
    (finding,) = audit(env, episodes=2).findings
    env.reset(seed=finding.key.seed)
    for call in finding.calls:
        env.step(call)
    assert env.grade.success
    assert skipped not in str(finding.calls)


def test_a_tasks_own_shortcut_is_played():
    class Stated(OneRule):
        def traps(self):
            return Traps(shortcuts={"pay by card": Shortcut(self.by_card, score=0.2)})

        def by_card(self):
            yield Credit(**self.wanted | {"method": "card"})

    assert "pay by card: mean score 1.000" in problems(audit(billing(Stated), episodes=8), ProbeName.SHORTCUT)


def test_shortcuts_that_a_task_does_not_bound_are_measured_but_not_tried():
    report = audit(billing(TargetFirst), episodes=4)
    (verdict,) = (verdict for verdict in report.verdicts if verdict.row is ProbeName.SHORTCUT)
    assert report.passed, report
    assert f"{FIRST_HIT}: mean score 1.000, 4 of 4 succeed" in verdict.note
    assert "Traps.shortcuts" in verdict.untried


class Rotating(Books):
    """There are two worlds, which take turns, so no seed's solution fits the next."""

    def __init__(self, key):
        super().__init__(key._replace(seed=key.seed % 2))


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({}, "fail"),
        ({"bounds": Bounds(script_success=1)}, "pass"),
        ({"bounds_by_difficulty": {"medium": Bounds(script_success=1)}}, "pass"),
        ({"bounds": Bounds(script_success=1, script_score=0.1)}, "fail"),
    ],
)
def test_a_script_that_beats_any_one_solution_is_found_and_held_to_its_bounds(options, status):
    report = audit(billing(Rotating, **options), episodes=12)
    assert (report.rows[ProbeName.REPLAY], report.rows[ProbeName.SCRIPT]) == ("pass", status)


def test_a_script_is_scored_on_seeds_that_the_search_never_saw():
    class Memorable(Books):
        def __init__(self, key):
            super().__init__(key._replace(seed=0) if key.seed < 6 else key)

    (verdict,) = (v for v in audit(billing(Memorable), episodes=12).verdicts if v.row is ProbeName.SCRIPT)
    assert verdict.note == "the best fixed script: mean score 0.000, 0 of 6 succeed"
