"""Runs for the report's tests: one that scripted policies really played, and a made-up one of 100 simulators."""

import itertools

from orgos_env import OrgOSEnv, reference_actions
from tests.support.stored import record, rewards, write_rows, write_run
from tool_envs.chat import call_message
from tool_envs.evaluation import evaluate
from tool_envs.records import layout, read_episodes

MARKUP = '</script><!--<script><img src=x onerror="window.ran=1"><b id="injected">{{ 7 * 7 }} ${data}'
ESCAPES = "\x1b[2J\u202e\ud800"
BROKEN_CALL = (
    '<tool_call>\n{"name": "list_tickets", "arguments": {"query": "Invoice" "state": "new"}}\n</tool_call>'
)
PLAYED = {"tasks": ["ticket_triage", "onboarding"], "difficulty": {"easy": 0.5, "medium": 0.5}, "episodes": 4}
DIFFICULTIES = ["direct", "easy", "medium", "hard", "expert", "master"]
TASKS = ("act", "answer", "batch", "chain", "decline", "lookup")


def unruly(messages, schemas):
    """Calls a tool that does not exist, then one that a support agent may not use, and stops."""
    calls = [
        (MARKUP, {MARKUP: ESCAPES}),
        ("complete_task", {"employee_id": "EMP-0001", "task": "offboarding"}),
    ]
    calls = [] if messages[-1]["role"] == "tool" else calls
    tool_calls = [{"type": "function", "function": {"name": n, "arguments": a}} for n, a in calls]
    return {"role": "assistant", "content": MARKUP + ESCAPES, "tool_calls": tool_calls}


def pick(page, **filters):
    """Choose in the page's menus, and give the rows of its list."""
    for name, value in filters.items():
        page.select_option(f"select[name={name}]", value)
    return page.locator("#list button")


def episodes(run, stage):
    return list(read_episodes(layout.stage_folder(run, stage) / layout.EPISODES))


def play_run(folder, **policies):
    """Each keyword names a stage, and gives its policy."""
    for stage, policy in policies.items():
        evaluate(policy, "orgos", out=layout.stage_folder(folder, stage), **PLAYED)
    (folder / layout.RECIPE).write_text(f"model: {MARKUP}")
    write_rows(folder / layout.METRICS, rewards([0, 1]))
    return folder


def play_domains(folder):
    """Two trials of each episode of four domains. Training mends two of them, and breaks one."""
    domains = ["car_rental", "gardening", "hotel", "tailor"]
    played = {}
    for policy in ("idle", "random", "reference"):
        evaluate(policy, domains, episodes=1, trials=2, difficulty="easy", out=folder / policy)
        played[policy] = [
            each.model_copy(update={"policy": "mine"}) for each in read_episodes(folder / policy)
        ]

    def solves(*names):
        solved = [each for each in played["reference"] if each.env in names]
        return solved + [each for each in played["random"] if each.env not in names]

    stages = {"warm_start": solves("tailor"), "trained": solves("car_rental", "hotel")}
    return write_run(folder / "run", baseline=played["idle"], **stages)


def solving(played, *others):
    """A policy that solves the episodes that were `played`, but for the first few: `others` play those."""
    scripts = {}
    for episode, other in itertools.zip_longest(played, others):
        env = OrgOSEnv(task=episode.task, difficulty=episode.difficulty, split=episode.split)
        env.reset(seed=episode.seed)
        scripts[episode.messages[1]["content"]] = other or [
            *[*map(call_message, reference_actions(env))][:-1],
            "Done.",
        ]

    def policy(messages, schemas):
        script = scripts[messages[1]["content"]]
        return script(messages, schemas) if callable(script) else script[len(messages) // 2 - 1]

    return policy


def write_suite(folder, simulators=100):
    """The baseline fails everywhere. The trained model fails at paging, and in all of `domain_07`."""
    names = [f"domain_{number:02}" for number in range(simulators)]
    for stage in (layout.BASELINE, layout.TRAINED):
        rows = []
        for seed, (env, task) in enumerate(itertools.product(names, TASKS)):
            tags = [f"part {seed % 23}", *["paging"] * (seed % 7 == 0), *["asking back"] * (seed % 5 == 0)]
            solved = stage == layout.TRAINED and "paging" not in tags and env != "domain_07"
            fields = {
                "env": env,
                "task": task,
                "difficulty": DIFFICULTIES[seed % 11 % len(DIFFICULTIES)],
                "goals": {f"{env} is up to date": solved},
                "reward": solved - 0.1,
                "digest": env,
                "violations": [f"false closing: {seed}"] * (env == "domain_07"),
            }
            rows.append(record(seed, float(solved), tags=tags, **fields).model_dump())
        write_rows(layout.stage_folder(folder, stage) / layout.EPISODES, rows)
    paid = [{f"{env}/{task}": step / 10 for env in names[step::10] for task in TASKS} for step in range(10)]
    write_rows(
        folder / layout.METRICS,
        [row | {"task_rewards": tasks} for row, tasks in zip(rewards(range(10)), paid, strict=True)],
    )
    return folder
