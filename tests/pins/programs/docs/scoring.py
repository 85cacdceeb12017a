from orgos_env import OrgOSEnv, reference_actions

env = OrgOSEnv(task="ticket_triage")
env.reset(seed=7)
assert env.grade.score == 0

rewards = [env.step(action)[1] for action in reference_actions(env)]
assert env.grade.success and env.grade.score == round(sum(rewards), 9) == 1
print(env.grade.goals, env.grade.breakdown)

from orgos_env.audit import ProbeName, audit

report = audit(OrgOSEnv, tasks=["ticket_triage"], difficulties=["medium"], episodes=5)
assert report.passed, report
assert report.rows[ProbeName.ARGUMENT] == "pass"

from orgos_env.core import Shortcut, Traps

traps = Traps(
    free=["book_room.room_id"],  # Any room will do.
    shortcuts={Shortcut.FIRST_HIT: Shortcut(success=0.4), Shortcut.FIRST_PAGE: Shortcut(success=0.1)},
    not_applicable={"rule_breaks": "No rule binds a booking."},
)
