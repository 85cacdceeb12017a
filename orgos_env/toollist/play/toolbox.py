"""The tools of one simulator."""

from collections.abc import Sequence
from functools import cached_property

from orgos_env.core import Action
from orgos_env.toollist.drawing.calls import DrawnCall
from orgos_env.toollist.likeness import ToolSet, uncontested
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.play.results import Results


class Toolbox:
    def __init__(self, tools: ToolSet) -> None:
        self.shown = {tool.name: tool for tool in tools.shown}
        self.withheld = tools.withheld
        self.every = self.shown | {tool.name: tool for tool in tools.withheld}

    @cached_property
    def jobs(self) -> Sequence[ToolJob]:
        """Those that a request may ask for."""
        return uncontested([*self.shown.values()])

    @cached_property
    def unasked(self) -> Sequence[str]:
        """The tools with a job that no request asks for."""
        asked = {*self.jobs}
        return [name for name, tool in self.shown.items() if not asked.issuperset(tool.jobs)]

    @cached_property
    def by_tool(self) -> Sequence[Sequence[ToolJob]]:
        """So that a tool with many jobs does not crowd out the others."""
        grouped: dict[str, list[ToolJob]] = {}
        for job in self.jobs:
            grouped.setdefault(job.tool, []).append(job)
        return [*grouped.values()]

    @cached_property
    def results(self) -> Results:
        return Results(self.shown, self.jobs)

    def action(self, call: DrawnCall) -> Action:
        return self.shown[call.job.tool].action.model_validate(call.arguments)
