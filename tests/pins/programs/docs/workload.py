from orgos_env.workload import Delay, Work, WorkloadEnv

env = WorkloadEnv(difficulty="easy")
observation, info = env.reset(seed=7)
print(observation.briefing)
env.step(Work(task_id="t1", worker_id="w2"))
env.step({"type": "break", "worker_id": "w3"})
observation, reward, terminated, truncated, info = env.step(Delay(ticks=10))
print(observation.message)
