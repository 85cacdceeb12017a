"""The simulator that some functions make, and how it and its parts reach another process."""

import pkgutil
import sys
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any
from weakref import WeakValueDictionary

from orgos_env.core import Action, Bounds, Catalog, Simulator
from orgos_env.functions.answer import SubmitAnswer
from orgos_env.functions.pair import Pair
from orgos_env.functions.rehearsal import rehearse
from orgos_env.functions.task import FunctionTask
from orgos_env.functions.tool import Tool

_LIVING: "WeakValueDictionary[str, Definition]" = WeakValueDictionary()


@dataclass(eq=False)
class Definition:
    """Classes made at run time do not pickle, so each part pickles as a way to find it from here.

    Attributes:
        module: Where `from_functions` was called.
        token: By this, what is pickled and loaded in one process is the same object.
    """

    name: str
    functions: Sequence[Callable[..., object]]
    pairs: Mapping[str, Pair]
    difficulties: Sequence[str]
    revision: int
    bounds: Bounds
    module: str
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __post_init__(self) -> None:
        _LIVING[self.token] = self

    def __reduce__(self) -> tuple[Any, ...]:
        """As the module's variable if there is one, since goals are often lambdas."""
        for name, value in list(getattr(sys.modules.get(self.module), "__dict__", {}).items()):
            if isinstance(value, type) and vars(value).get("_definition") is self:
                return _imported, (f"{self.module}:{name}",)
        return _restored, tuple(getattr(self, name) for name in self.__dataclass_fields__)

    @cached_property
    def simulator(self) -> Simulator:
        tools = {tool.name: tool for tool in map(Tool, self.functions)}
        if not tools or len(tools) < len(self.functions):
            raise ValueError("A simulator needs one function or more, each with a name of its own.")
        trial = Catalog(tool.action_type("write", self._reduce_action) for tool in tools.values())
        reads, questions = rehearse(self.pairs, tools, trial, self.difficulties)
        types = [
            tool.action_type("read", self._reduce_action) if name in reads else trial[name]
            for name, tool in tools.items()
        ]
        catalog = Catalog([*types, *[SubmitAnswer] * bool(questions)])
        tasks = {
            name: FunctionTask(name, pair, tools, catalog, partial(self._reduce_task, name))
            for name, pair in self.pairs.items()
        }
        simulator = _Simulator(
            self.name,
            self.revision,
            catalog,
            tasks,
            self.difficulties,
            bounds=self.bounds,
            case_sensitive=True,
        )
        vars(simulator)["definition"] = self
        return simulator

    def _reduce_action(self, action: Action) -> tuple[Any, ...]:
        return _action, (self, action.operation, action.model_dump(exclude_unset=True))

    def _reduce_task(self, name: str) -> tuple[Any, ...]:
        return _task, (self, name)


class _Simulator(Simulator):
    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (vars(self)["definition"], "simulator")


def _imported(name: str) -> object:
    return pkgutil.resolve_name(name)._definition


def _restored(*fields: Any) -> Definition:
    return _LIVING.get(fields[-1]) or Definition(*fields)


def _action(definition: Definition, operation: str, arguments: dict[str, Any]) -> Action:
    return definition.simulator.catalog[operation].model_validate(arguments)


def _task(definition: Definition, name: str) -> object:
    return definition.simulator.tasks[name]
