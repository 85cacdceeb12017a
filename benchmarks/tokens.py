"""Tokens per episode, in SmolLM2's tokenizer and TRL's Qwen3 template."""

import math
from functools import cache
from typing import Any

from transformers import AutoTokenizer
from trl.chat_template_utils import qwen3_chat_template

from benchmarks.measure import Row, table
from tool_envs import FACTORIES, make_demos, tool_schemas

LEVELS = FACTORIES["orgos"].env_class.simulator.difficulties
EPISODES = 100
FIRST_FOUR = ("ticket_triage", "bug_fix", "onboarding", "churn_risk")


@cache
def tokenizer() -> Any:
    return AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")


def count(messages: list[dict[str, Any]], **options: Any) -> int:
    text = tokenizer().apply_chat_template(
        messages, chat_template=qwen3_chat_template, tokenize=False, **options
    )
    return len(tokenizer().encode(text, verbose=False))


def percentile_95(values: list[int]) -> int:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


@cache
def episode_tokens(env: str, task: str, difficulty: str) -> tuple[int, int]:
    """The prompt without schemas, and the reference's calls and results."""
    demos = list(make_demos(env, EPISODES, tasks=[task], difficulty=difficulty)["messages"])
    prompts = [count(messages[:2], add_generation_prompt=True) for messages in demos]
    rest = [count(messages) - prompt for messages, prompt in zip(demos, prompts, strict=True)]
    return percentile_95(prompts), percentile_95(rest)


def schema_tokens(factory: Any) -> int:
    opening = [{"role": "system", "content": ""}, {"role": "user", "content": ""}]
    return count(opening, tools=tool_schemas(factory)) - count(opening)


def run() -> list[Row]:
    prompt, rest = map(
        max, zip(*(episode_tokens("orgos", task, "medium") for task in FIRST_FOUR), strict=True)
    )
    schemas, which = schema_tokens("orgos"), "worst of the first four tasks at `medium`"
    return [
        Row(f"Prompt tokens, {which}", f"{prompt:,}", "at most 600", prompt <= 600),
        Row(f"Tokens of calls and results, {which}", f"{rest:,}", "at most 2,048", rest <= 2048),
        Row("Tokens of all of OrgOS's schemas", f"{schemas:,}", "at most 4,500", schemas <= 4500),
    ]


def full_table() -> str:
    rows: list[list[object]] = []
    for env, tools in FACTORIES.items():
        simulator = tools.env_class.simulator
        for task in simulator.tasks:
            cells = [
                "{:,} + {:,}".format(*episode_tokens(env, task, level)) for level in simulator.difficulties
            ]
            cells += [""] * (len(LEVELS) - len(cells))
            schemas = f"{schema_tokens(tools.configure(tasks=[task])):,} / {schema_tokens(tools):,}"
            rows.append([f"`{env}`", f"`{task}`", schemas, *cells])
    return table(["Simulator", "Task", "Schemas: the task's / all", *LEVELS], rows)
