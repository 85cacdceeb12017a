from orgos_env.workload import Delay, Work, WorkloadEnv

env = WorkloadEnv(difficulty="easy")
observation, info = env.reset(seed=7)
print(observation.briefing)
env.step(Work(task_id="t1", worker_id="w2"))
env.step({"type": "break", "worker_id": "w3"})
observation, reward, terminated, truncated, info = env.step(Delay(ticks=10))
print(observation.message)

from itertools import cycle
from statistics import fmean

from orgos_env.workload import Focus, TakeBreak


def rota(env, seed):
    observation, _ = env.reset(seed=seed)
    tasks, team = cycle(task["id"] for task in observation.tasks), ("w1", "w2", "w3")
    while True:
        orders = [Focus(task_id=next(tasks), worker_id=name) for name in team]
        for order in orders + [TakeBreak(worker_id=name) for name in team]:
            if any(env.step(order)[2:4]):
                return env.grade


for difficulty in ("easy", "medium", "hard", "expert"):
    grades = [rota(WorkloadEnv(difficulty=difficulty), seed) for seed in range(100)]
    print(difficulty, fmean(grade.score for grade in grades), fmean(grade.success for grade in grades))
