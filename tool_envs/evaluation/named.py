"""From the ways of giving a policy, such as its name on the command line, to the policy."""

from pathlib import Path
from typing import Any

from orgos_env.core.result import echo
from tool_envs.errors import UsageError
from tool_envs.evaluation.hf import HFPolicy
from tool_envs.evaluation.openai import OpenAIPolicy
from tool_envs.evaluation.policy import SCRIPTS, Policy, ScriptedPolicy
from tool_envs.evaluation.threaded import Agent, FunctionPolicy
from tool_envs.models import load_model

NAMES = f"{', '.join(SCRIPTS)}, hf:NAME_OR_FOLDER or openai:MODEL"


def as_policy(policy: str | Agent | Policy, *, cpu_bf16: bool = False, **options: Any) -> Policy:
    """`options` go to the `HFPolicy` or `OpenAIPolicy` that a name stands for."""
    if isinstance(policy, Policy):
        return policy
    if callable(policy):
        return FunctionPolicy(policy)
    name = str(policy)
    kind, _, model = name.partition(":")
    if name in SCRIPTS:
        return ScriptedPolicy(name, SCRIPTS[name])
    if kind == "hf" and model:
        # The shell expands no `~` after a colon.
        source = Path(model).expanduser() if model.startswith("~/") else model
        loaded = load_model(source, tools=False, cpu_bf16=cpu_bf16)
        return HFPolicy(*loaded, name=name.rstrip("/"), **options)
    if kind == "openai" and model:
        return OpenAIPolicy(model, **options)
    raise UsageError(f"Unknown policy {echo(name)}. Choose from: {NAMES}.")
