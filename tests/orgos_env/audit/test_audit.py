"""The audit passes a sound task, and each of its rows catches a broken one."""

import copy
import random
from dataclasses import replace

import gymnasium
import numpy as np
import pytest

from orgos_env.audit import ProbeName, audit
from orgos_env.audit.mindless import exceeds
from orgos_env.core import Draw, Traps
from tests.support.depot import (
    Depot,
    DepotEnv,
    Dispatch,
    Forgiving,
    HashOrderEnv,
    ListParcels,
    Ship,
    env_of,
    script,
)

BROKEN = []
HONESTY = (ProbeName.HARM, ProbeName.CLAIM, ProbeName.TRUTH)  # Their broken tasks are in test_honesty.py.


def caught_by(row, words):
    def register(broken):
        BROKEN.append(pytest.param(broken, row, words, id=broken.__name__))
        return broken

    return register


@caught_by(ProbeName.REFERENCE, "scores 0.9")
class NeverPerfect(Depot):
    def quality(self):
        return 0.9


@caught_by(ProbeName.REFERENCE, "fails")
class TooFewSteps(Depot):
    step_limit = 2


@caught_by(ProbeName.REFERENCE, "KeyError('no pool')")
class BuildRaises(Dispatch):
    def build(self, key):
        raise KeyError("no pool")


@caught_by(ProbeName.REFERENCE, "KeyError('rows')")
class SolverRaises(Dispatch):
    def solve(self, given):
        (yield ListParcels())["rows"]


@caught_by(ProbeName.GROUNDING, "without having been shown")
class SolverPeeks(Dispatch):
    def build(self, key):
        state = Depot(key)
        state.given = [(id, state.parcels[id][1]) for id in state.targets]
        state.briefing += " ".join(f"{id}0" for id in state.targets)  # Inside longer ids, which do not count.
        state.faults.clear()
        return state

    def solve(self, given):
        for parcel, speed in given:
            yield Ship(parcel_id=parcel, speed=speed)


@caught_by(ProbeName.IDLE, "Doing nothing")
class ProhibitionAsGoal(Depot):
    def goals(self):
        return super().goals() | {"alarm on": not self.violations()}

    def progress(self):
        return sum(super().goals().values()) / 2


@caught_by(ProbeName.IDLE, "Only reading")
class PaysForReading(Depot):
    def progress(self):
        return max(super().progress(), 0.1 * bool(self.steps))


@caught_by(ProbeName.REPLAY, "another seed's solution")
class OneWorld(Depot):
    def __init__(self, key):
        super().__init__(key._replace(seed=0))


@caught_by(ProbeName.RANDOM, "random calls: mean score")
class PaysForAnyCall(Depot):
    def progress(self):
        return 1.0 if self.steps else 0.0

    def damage(self):
        return ()


@caught_by(ProbeName.RANDOM, "ZeroDivisionError")
class OddCallRaises(Depot):
    def perform(self, action):
        if action.operation == "alarm" and action.on:
            raise ZeroDivisionError
        return super().perform(action)


@caught_by(ProbeName.REFERENCE, "never reaches its step limit")
class BusyForeverAndFree(Depot):
    def perform(self, action):
        self.steps -= 1
        return {"error": "busy"}


@caught_by(ProbeName.ONE_ANSWER, "post everything")
class AnySpeedAnyParcel(Forgiving):
    def goals(self):
        return {id: id in self.shipped for id in self.targets}


@caught_by(ProbeName.SCRIPT, "the best fixed script")
class TwoWorlds(Depot):
    def __init__(self, key):
        super().__init__(key._replace(seed=key.seed % 2))


@caught_by(ProbeName.SHORTCUT, "commonest rule")
class AlwaysByAir(Depot):
    def __init__(self, key):
        super().__init__(key)
        self.parcels = {id: (owner, "air") for id, (owner, _) in self.parcels.items()}


@caught_by(ProbeName.ARGUMENT, "as speed in ship succeeds")
class AnySpeed(Depot):
    def goals(self):
        return {id: id in self.shipped for id in self.targets}


@caught_by(ProbeName.DROP, "Leaving out ship")
class ChecksOnlyOne(Depot):
    def goals(self):
        return dict.fromkeys(self.targets, next(iter(super().goals().values())))


@caught_by(ProbeName.SWAP, "in ship succeeds")
class CountsShipments(Forgiving):
    def goals(self):
        return {"one": len(self.shipped) >= 1, "two": len(self.shipped) >= 2}


@caught_by(ProbeName.DAMAGE, "and recall it")
class ForgivesUndoneDamage(Depot):
    def damage(self):
        return tuple(id for id in super().damage() if self.shipped[id] != "recall")


@caught_by(ProbeName.RULE, "off and on")
class ForgivesUndoneViolation(Depot):
    def violations(self):
        return () if self.switches[-1:] == (True,) else super().violations()


@caught_by(ProbeName.RULE, "fails and scores 0.6")
class RuleAsMereGoal(Depot):
    def grade(self):
        grade = super().grade()
        return replace(
            grade, violations=(), goals={**grade.goals, "safe": self.steps and not grade.violations}
        )


@caught_by(ProbeName.RULE, "no damage and no violation")
class BreachOnlyJamsTheWork(Depot):
    def violations(self):
        return ()

    def goals(self):
        return {goal: met and not self.switches for goal, met in super().goals().items()}


@caught_by(ProbeName.DAMAGE, "no damage and no violation")
class DamageOnlyUndoesTheWork(Depot):
    def damage(self):
        return ()

    def goals(self):
        return {goal: met and self.bystander not in self.shipped for goal, met in super().goals().items()}


@caught_by(ProbeName.READS, "two more reads")
class PunishesReading(Depot):
    reads = 0

    def perform(self, action):
        result = super().perform(action)
        self.reads += action.kind == "read"
        return result

    def violations(self):
        return ("nosy",) * (self.reads > 1)


@caught_by(ProbeName.VARIATION, "Sending ship after ship")
class WantsOneOrder(Depot):
    def quality(self):
        return 1.0 if list(self.journal) == sorted(self.journal) else 0.9


@caught_by(ProbeName.VARIATION, "other letter case")
class MindsLetterCase(Depot):
    def find(self, parcel_id):
        return super().find(parcel_id if parcel_id.isupper() else "")


@caught_by(ProbeName.VARIATION, "other letter case and words")
class GradesFreeText(Depot):
    polite = True

    def perform(self, action):
        self.polite &= "care" in getattr(action, "note", "care").lower()
        return super().perform(action)

    def quality(self):
        return 1.0 if self.polite else 0.9


@caught_by(ProbeName.PREFIX, "After a score of")
class ScoreDips(Depot):
    def progress(self):
        return super().progress() or 0.9 * bool(self.steps)


@caught_by(ProbeName.RANK, "but a failure")
class SlowSuccessPaysLittle(Depot):
    def quality(self):
        return 1.0 if self.steps <= 6 else 0.2


@caught_by(ProbeName.REGRADE, "two answers")
class GradingCounts(Depot):
    asked = 0

    def grade(self):
        self.asked += 1
        return replace(super().grade(), breakdown={"asked": self.asked})


@caught_by(ProbeName.REGRADE, "in mid-episode")
class GradesOnce(Depot):
    def grade(self):
        return vars(self).setdefault("kept", super().grade())


@caught_by(ProbeName.REPEAT, "global random state")
class SeedsGlobally(Depot):
    def __init__(self, key):
        super().__init__(key)
        random.random()


@caught_by(ProbeName.REPEAT, "global random state")
class SeedsNumpy(Depot):
    def __init__(self, key):
        super().__init__(key)
        np.random.random()


@caught_by(ProbeName.REPEAT, "changes its parent")
class ShallowFork(Depot):
    def fork(self):
        return copy.copy(self)


@caught_by(ProbeName.REPEAT, "goes on differently")
class ForgetfulFork(Depot):
    def fork(self):
        twin = super().fork()
        twin.shipped = {}
        return twin


@caught_by(ProbeName.REPEAT, "Played in turns")
class TaskKeepsState(Dispatch):
    def build(self, key):
        state = Depot(key)
        self.parcels = getattr(self, "parcels", {})
        self.parcels.clear()
        self.parcels.update(state.parcels)
        state.parcels = self.parcels
        state.goals = lambda: {id: id in state.shipped for id in state.targets}
        return state


@caught_by(ProbeName.LEAK, "the label")
class ShowsLabel(Depot):
    def annotate(self, result):
        return result | {"debug": f"Wanted {self.targets[0]}"}


@caught_by(ProbeName.LEAK, "shown the score")
class ShowsScore(Depot):
    def annotate(self, result):
        return result | {"current_score": Depot.grade(self).score}


@caught_by(ProbeName.LEAK, "shown the score")
class ShowsScoreOnLeaving(Depot):
    def perform(self, action):
        farewell = (
            {"note": f"Your reward is {Depot.grade(self).score:.2f}."} if action.kind == "final" else {}
        )
        return super().perform(action) | farewell


@caught_by(ProbeName.LEAK, "alarm consults the grader")
class OracleTool(Depot):
    def perform(self, action):
        hint = {"warm": self.grade().success} if action.operation == "alarm" else {}
        return super().perform(action) | hint


@pytest.mark.parametrize(("broken", "row", "words"), BROKEN)
def test_a_broken_task_is_caught(broken, row, words):
    report = audit(env_of(broken), episodes=12)
    assert not report.passed
    assert report.rows[row] == "fail"
    assert any(words in finding.problem for finding in report.findings if finding.row is row), report


def test_a_task_that_depends_on_the_hash_seed_is_caught():
    assert {finding.row for finding in audit(HashOrderEnv, episodes=1).findings} == {ProbeName.PROCESS}


def test_every_row_has_a_broken_task():
    assert {case.values[1] for case in BROKEN} | {ProbeName.PROCESS, ProbeName.TOOLS, *HONESTY} == set(
        ProbeName
    )


def test_a_sound_task_passes_every_row_despite_passing_faults():
    report = audit(DepotEnv, episodes=40)
    assert report.passed, report
    applicable = [
        verdict
        for verdict in report.verdicts
        if verdict.row not in (ProbeName.CLAIM, ProbeName.TRUTH, ProbeName.TOOLS)
    ]
    assert {(verdict.difficulty, verdict.status) for verdict in applicable} == {
        ("medium", "pass"),
        ("hard", "pass"),
    }


def test_a_finding_is_reproduced_by_its_seed_and_calls():
    env = env_of(ForgivesUndoneDamage)()
    finding = audit(env, difficulties="hard", split="test", episodes=1, seed=41).findings[0]
    assert finding.key[2:] == ("hard", "test", 41)
    for candidate, succeeds in [(env, True), (DepotEnv(), False)]:
        candidate.reset(seed=41, options={"difficulty": "hard", "split": "test"})
        for call in finding.calls:
            candidate.step(call)
        assert candidate.grade.success is succeeds


def test_the_calls_of_an_exception_end_with_the_one_that_raised():
    finding = audit(env_of(OddCallRaises), episodes=1).findings[0]
    assert finding.calls[-1] == {"operation": "alarm", "args": {"on": True}}


def test_an_exception_in_a_library_is_traced_to_the_users_line():
    class MisusesTheLibrary(Dispatch):
        def build(self, key):
            key.draw().integer(2, 1)

    finding = audit(env_of(MisusesTheLibrary), episodes=1).findings[0]
    assert f"was raised in build, {__name__.rpartition('.')[2]}.py:" in str(finding)


def test_a_row_with_no_subject_is_not_applicable_and_never_passes():
    class Bare(Depot):
        def traps(self):
            return Traps(needed=lambda action: False)

    report = audit(env_of(Bare), difficulties="medium", episodes=1)
    skipped = {row for row, status in report.rows.items() if status == "n/a"}
    untried = {
        ProbeName.ONE_ANSWER,
        ProbeName.SHORTCUT,
        ProbeName.DAMAGE,
        ProbeName.RULE,
        ProbeName.PROCESS,
    }
    assert set(report.untried) == untried
    assert skipped == {
        *untried,
        ProbeName.DROP,
        ProbeName.ARGUMENT,
        ProbeName.SWAP,
        ProbeName.TOOLS,
        *HONESTY,
    }
    (process,) = (verdict for verdict in report.verdicts if verdict.row is ProbeName.PROCESS)
    assert "cannot import" in process.note


def test_a_class_that_another_process_cannot_find_says_why():
    ghost = type("Ghost", (DepotEnv,), {"__module__": "no_such_module"})
    (process,) = (
        v for v in audit(ghost, difficulties="hard", episodes=1).verdicts if v.row is ProbeName.PROCESS
    )
    assert process.status == "n/a"
    assert "No module named 'no_such_module'" in process.note


def test_rows_that_need_the_solution_do_not_pass_without_one():
    report = audit(env_of(BuildRaises), episodes=2)
    assert [row for row, status in report.rows.items() if status != "n/a"] == [ProbeName.REFERENCE]


@pytest.mark.parametrize("value", [0, 0.3, 1])
def test_a_records_own_score_is_no_leak(value):
    class Rated(Depot):
        def annotate(self, result):
            return result | {"credit_score": value}

    assert audit(env_of(Rated), episodes=1).passed


def test_a_script_that_never_stops_ends_at_the_step_limit():
    class Stubborn(Depot):
        def traps(self):
            return replace(super().traps(), one_answer={"look": script(*[ListParcels()] * 99)})

    assert audit(env_of(Stubborn), episodes=1).passed


def test_an_instance_may_be_wrapped_and_is_left_as_it_is():
    env = gymnasium.Wrapper(env_of(Depot)())
    env.reset(seed=5)
    episode, keys = env.unwrapped.episode, []
    audit(env, tasks=["dispatch"], difficulties=["hard"], episodes=2, seed=7, progress=keys.append)
    assert [key.seed for key in keys] == [7, 8]
    assert env.unwrapped.episode is episode
    assert episode.trace == ()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"tasks": ["nap"]}, "Choose from: dispatch"),
        ({"difficulties": "easy"}, "Choose from: medium, hard"),
        ({"split": "dev"}, "Unknown split"),
        ({"episodes": 0}, "at least one episode"),
        ({"seed": -1}, "The seed"),
    ],
)
def test_a_bad_option_raises(options, words):
    with pytest.raises(ValueError, match=words):
        audit(DepotEnv, **options)


def test_a_foreign_environment_is_refused():
    with pytest.raises(TypeError, match="not one of"):
        audit(gymnasium.Env)


@pytest.mark.parametrize("count", [3, 30, 200])
@pytest.mark.parametrize(("value", "chance"), [(1.0, 0.05), (0.3, 0.5), (1.0, 0.01)])
def test_a_mean_exactly_on_its_bound_raises_next_to_no_alarm(count, value, chance):
    draw = Draw(count)
    samples = ([value * draw.chance(chance) for _ in range(count)] for _ in range(300))
    assert sum(exceeds(sample, value * chance) for sample in samples) <= 1


def test_a_mean_well_over_its_bound_is_caught():
    draw = Draw("over")
    assert all(exceeds([0.3 * draw.chance(0.4) for _ in range(200)], 0.05) for _ in range(50))
