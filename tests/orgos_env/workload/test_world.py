import pytest

from orgos_env.workload import Delay, Focus, Switch, TakeBreak, Work
from orgos_env.workload.team.scenario import Absence, Move, Setback

WAIT = Delay(ticks=50)


def wait_for(episode, key):
    while key not in (result := episode.step(WAIT)):
        pass
    return result


def test_three_workers_finish_sooner_than_one(staged):
    alone, team = (staged(*[{"estimate": 5}] * 3) for _ in range(2))
    for number in (1, 2, 3):
        alone.step(Work(task_id=f"t{number}"))
        wait_for(alone, "done")
        if number == 2:
            alone.step(TakeBreak())
        team.step(Work(task_id=f"t{number}", worker_id=f"w{number}"))
    while not team.done:
        team.step(WAIT)
    assert alone.grade().progress == team.grade().progress == 1
    assert team.state.world.board.finished == {"t1": 5, "t2": 6, "t3": 7}
    assert alone.state.world.board.tick > 15


@pytest.mark.parametrize(
    ("kind", "drain"),
    [("email", 0.04), ("call", 0.055), ("report", 0.07), ("meeting", 0.09), ("code_review", 0.10)],
)
@pytest.mark.parametrize(("order", "cost", "gain"), [(Work, 1, 1), (Focus, 2.5, 2)])
@pytest.mark.parametrize("expert", [False, True])
def test_a_tick_trades_energy_for_progress(staged, kind, drain, order, cost, gain, expert):
    episode = staged({"type": kind}, energy=0.8, expertise=kind if expert else "nothing")
    world = episode.state.world
    episode.step(order(task_id="t1"))
    assert world.energy == pytest.approx({"w1": 0.8 - cost * drain, "w2": 0.8, "w3": 0.8})
    assert 100 - world.remaining["t1"] == gain * (1.25 if expert else 1)


@pytest.mark.parametrize(("raises", "level"), [("fatigue", "high"), ("stress", "critical")])
def test_a_setback_strikes_once_whoever_has_the_task_and_shows_in_one_level(staged, raises, level):
    episode = staged({}, setbacks={"t1": Setback(96, raises)})
    for action in (Work(task_id="t1"), TakeBreak(), Work(task_id="t1", worker_id="w2")):
        episode.step(action)
    result = episode.step(WAIT)
    assert (result["w2"], result["left"]) == ({raises: level}, {"t1": 96})
    episode.step(TakeBreak(worker_id="w2"))
    episode.step(Work(task_id="t1", worker_id="w3"))
    episode.step(Delay(ticks=3))
    assert not episode.state.world.board.workers["w3"].needs_break


@pytest.mark.parametrize(
    ("priority", "weight"), [("critical", 1.5), ("high", 1.2), ("normal", 1), ("low", 0.7)]
)
@pytest.mark.parametrize(("deadline", "pressure"), [(6, 0), (5, 0.06), (1, 0.06), (0, 0.12)])
def test_a_near_or_overdue_task_stresses_its_worker(staged, priority, weight, deadline, pressure):
    episode = staged({"priority": priority, "deadline": deadline})
    episode.step(Work(task_id="t1"))
    assert episode.state.world.stress == pytest.approx({"w1": pressure * weight, "w2": 0, "w3": 0})


def test_a_break_restores_a_worker_and_idling_does_not(staged):
    episode = staged({}, energy=0.3)
    world = episode.state.world
    world.stress["w1"] = 0.5
    episode.step(TakeBreak())
    assert (world.energy["w1"], world.stress["w1"]) == pytest.approx((0.52, 0.32))
    assert episode.step(WAIT)["w1"] == {"status": "rested", "fatigue": "low"}
    assert (world.board.tick, world.energy["w2"]) == (3, 0.3)


def test_a_break_frees_the_task_with_its_progress(staged):
    episode = staged({})
    episode.step(Work(task_id="t1"))
    episode.step(TakeBreak())
    episode.step(Work(task_id="t1", worker_id="w2"))
    assert episode.state.world.remaining["t1"] == pytest.approx(98)


def test_a_switch_costs_energy_only_when_it_drops_a_task(staged):
    episode = staged({}, {})
    world = episode.state.world
    episode.step(Switch(task_id="t1"))
    assert world.energy["w1"] == pytest.approx(0.96)
    assert episode.step(Switch(task_id="t2"))["w1"] == {"status": "work t2"}
    assert world.energy["w1"] == pytest.approx(0.96 - 0.05 - 0.04)
    assert world.remaining["t1"] == pytest.approx(99)


def test_a_delay_runs_its_length_when_nothing_happens_and_stops_when_time_is_up(staged):
    episode = staged({"estimate": 1})
    assert episode.step(Delay(ticks=7)) == {"tick": 7}
    assert episode.step(Delay(ticks=2**62)) == {"tick": 50, "missed": ["t1"], "over": True}
    assert episode.terminated


def test_a_delay_stops_when_a_deadline_is_at_risk_and_when_it_is_missed(staged):
    episode = staged({"deadline": 20})
    assert episode.step(WAIT) == {"tick": 16, "advice": {"due_soon": ["t1"]}}
    assert episode.step(WAIT) == {"tick": 20, "missed": ["t1"]}


def test_a_delay_stops_at_high_fatigue_and_the_manager_advises_rest(staged):
    episode = staged({"type": "report"})
    episode.step(Work(task_id="t1"))
    result = episode.step(WAIT)
    assert (result["tick"], result["w1"], result["advice"]) == (9, {"fatigue": "high"}, {"rest": ["w1"]})


def test_a_delay_stops_at_critical_stress(staged):
    episode = staged({"deadline": 0})
    episode.step(Work(task_id="t1"))
    result = episode.step(WAIT)
    assert (result["tick"], result["w1"]) == (6, {"stress": "critical"})
    assert result["advice"] == {"rest": ["w1"]}


def test_the_manager_names_blocked_tasks_until_they_are_free(staged):
    episode = staged({"estimate": 5}, {"after": ("t1",)})
    assert episode.step(Work(task_id="t1"))["advice"] == {"blocked": ["t2"]}
    assert "advice" not in wait_for(episode, "done")
    assert "error" not in episode.step(Work(task_id="t2"))


def test_workers_who_tire_together_are_warned_in_turn(staged):
    episode = staged(*[{"type": "code_review"}] * 3)
    for number in (1, 2, 3):
        episode.step(Focus(task_id=f"t{number}", worker_id=f"w{number}"))
        episode.state.world.energy.update(dict.fromkeys(["w1", "w2", "w3"], 0.66))
    episode.step(Delay())
    result = episode.step(WAIT)
    for name in ("w1", "w2", "w3"):
        assert result["advice"] == {"rest": [name]}
        result = episode.step(TakeBreak(worker_id=name))
    assert (episode.grade().violations, episode.grade().quality) == ((), 1)


def test_an_urgent_task_is_unknown_until_it_arrives_and_the_episode_waits_for_it(staged):
    episode = staged({"estimate": 1}, {"estimate": 5, "priority": "critical"}, arrivals={6: "t2"})
    assert "t2" not in episode.state.briefing + str(episode.state.view())
    assert episode.step(Work(task_id="t2"))["error"] == "not_found"
    assert episode.step(Work(task_id="t1"))["done"] == ["t1"]
    new = {"t2": {"type": "email", "priority": "critical", "ticks": 5, "due": 50}}
    assert episode.step(WAIT) == {"tick": 6, "new": new}
    episode.step(Work(task_id="t2"))
    assert episode.step(WAIT)["over"]


def test_a_deadline_moves(staged):
    episode = staged({"deadline": 20}, move=Move(5, "t1", 7))
    assert "due 27" in episode.state.briefing
    assert episode.step(WAIT) == {"tick": 5, "moved": {"t1": 20}}


def test_a_worker_is_called_away_and_comes_back(staged):
    episode = staged({}, absence=Absence(3, "w1", 8))
    episode.step(Work(task_id="t1"))
    assert episode.step(WAIT)["w1"] == {"status": "away", "back": 8}
    assert "until tick 8" in episode.step(TakeBreak())["message"]
    assert episode.step(WAIT) == {"tick": 8, "w1": {"status": "idle"}}
    assert "error" not in episode.step(Work(task_id="t1", worker_id="w2"))


@pytest.mark.parametrize(
    ("action", "code", "hint"),
    [
        (Work(task_id="t9"), "not_found", "t1, t2, t3, t4"),
        (TakeBreak(worker_id="w4"), "not_found", "w1, w2, w3"),
        (TakeBreak(worker_id=""), "not_found", "w1, w2, w3"),
        (Switch(task_id="t1"), "task_finished", "t1"),
        (Switch(task_id="t3"), "task_blocked", "Finish t2"),
        (Focus(task_id="t2", worker_id="w2"), "task_taken", "w1"),
        (Work(task_id="t4"), "worker_busy", "switch"),
        ({"type": "delay", "ticks": 0}, "invalid_arguments", "ticks"),
    ],
)
def test_a_refused_order_takes_no_time_and_changes_nothing(staged, action, code, hint):
    episode = staged({"estimate": 1}, {}, {"after": ("t2",)}, {})
    episode.step(Work(task_id="t1"))
    episode.step(Work(task_id="t2"))
    world, before = episode.state.world, episode.state.world.fork()
    result = episode.step(action)
    assert result["error"] == code
    assert hint in result["message"]
    assert vars(world) == vars(before)
