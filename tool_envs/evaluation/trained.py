"""What a run offered its model, so that a later evaluation of that model offers the same."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from tool_envs.evaluation.plan import AttemptPlan
from tool_envs.records import Settings, layout, read_json
from tool_envs.records.files import expand
from tool_envs.tools import Factory, simulator_of, tool_class, tool_names

_PART = re.compile(r"(.+)\.tools(\d+)\.part\d+(?:\.chat)?")


class RunOffer(NamedTuple):
    """The tools and the system prompt of a run's own evaluations, by simulator."""

    run: Path
    tools: dict[str, list[str]]
    system_prompts: dict[str, str]

    def max_tools(self, domains: Collection[str]) -> int | None:
        """The size of the parts, if the run split any of these domains."""
        parts = filter(None, map(_PART.fullmatch, self.tools))
        names = {_PART.sub(r"\1", name).removesuffix(".chat") for name in domains}
        return next((int(part[2]) for part in parts if part[1] in names), None)

    def factories(self, plan: AttemptPlan) -> list[Factory]:
        """The plan's simulators with the run's tools, and with those of any task that these cannot solve."""
        added = defaultdict[str, set[str]](set)
        for name, task_name, difficulty in {key[:3] for key, _ in plan if key.env in self.tools}:
            task = simulator_of(plan.factories[name]).tasks[task_name]
            if not set(task.operations(difficulty)) <= set(self.tools[name]):
                added[name].update(task.toolkit(difficulty))
        factories = dict(plan.factories)
        for name in factories.keys() & self.tools.keys():
            cls = tool_class(factories[name])
            tools = added[name].union(self.tools[name]).intersection(tool_names(cls))
            factories[name] = cls.configure(tools=tools, system_prompt=self.system_prompts[name])
        return list(factories.values())


def with_run_model(policy: str) -> str:
    """The policy's name, with a run's model in place of the run's folder."""
    kind, _, source = policy.partition(":")
    is_run = kind == "hf" and source and (expand(source) / layout.RECIPE).is_file()
    if is_run and (expand(source) / layout.MODEL).is_dir():
        return f"hf:{Path(source, layout.MODEL)}"
    return policy


def run_offer(policy: str) -> RunOffer | None:
    """That of the run which saved this model, whether it is loaded or served under its folder's name."""
    model = expand(policy.partition(":")[2]).resolve()
    if ":" not in policy or not model.is_dir():
        return None
    for saved in (model, *model.parents):
        path = layout.stage_folder(saved.parent, layout.BASELINE) / layout.SETTINGS
        if saved.name in (layout.MODEL, layout.CHECKPOINTS) and path.is_file():
            options = read_json(path, Settings).options
            return RunOffer(saved.parent, options["tools"], options["system_prompt"])
    return None
