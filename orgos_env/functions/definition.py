"""The simulator that some functions make, and how it and its parts reach another process."""

import importlib
import pickle
import sys
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any
from weakref import WeakValueDictionary

from gymnasium.vector.utils import CloudpickleWrapper

from orgos_env.core import Action, Bounds, Catalog, Simulator
from orgos_env.core.chat import ChatCatalog
from orgos_env.functions.answer import SubmitAnswer
from orgos_env.functions.bugs import never_succeeding
from orgos_env.functions.chat import FunctionChatTask
from orgos_env.functions.pair import Pair
from orgos_env.functions.survey import declared, survey
from orgos_env.functions.task import FunctionTask
from orgos_env.functions.ticket import AskRequester, DeclineRequest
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
    tools: Sequence[Tool]
    pairs: Mapping[str, Pair]
    difficulties: Sequence[str]
    revision: int
    bounds: Bounds
    module: str
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    chat: bool = False

    def __post_init__(self) -> None:
        _LIVING[self.token] = self

    def __reduce__(self) -> tuple[Any, ...]:
        """As a module's variable. Without one, or in a script or a notebook, the functions' code travels too."""
        variables = list(getattr(sys.modules.get(self.module), "__dict__", {}).items())
        names = [
            name
            for name, each in variables
            if isinstance(each, type) and vars(each).get("_definition") is self
        ]
        if names and self.module != "__main__":
            return _imported, (self.module, names[0])
        members: Any = [getattr(self, name) for name in self.__dataclass_fields__]
        return _restored, (self.token, names, pickle.dumps(CloudpickleWrapper(members)))

    @cached_property
    def simulator(self) -> Simulator:
        tools = {tool.name: tool for tool in self.tools}
        if not tools or len(tools) < len(self.tools):
            raise ValueError("A simulator needs one function or more, each with a name of its own.")
        trial = Catalog(tool.action_type("write", self._reduce_action) for tool in tools.values())
        reads, needs, keys = survey(self.pairs, tools, trial, self.difficulties)
        types = [
            tool.action_type("read", self._reduce_action) if name in reads else trial[name]
            for name, tool in tools.items()
        ]
        needed = {each for pair in self.pairs.values() for each in declared(pair)}
        needed |= set[str]().union(*needs.values()) - tools.keys()
        speaking = [each for each in (AskRequester, DeclineRequest, SubmitAnswer) if each.operation in needed]
        catalog = ChatCatalog(types) if self.chat else Catalog([*types, *speaking])

        @cache
        def failing() -> set[str]:
            return never_succeeding([self.pairs[key.task].plan(key, tools, catalog) for key in keys], catalog)

        tasks = {
            name: (FunctionChatTask if self.chat else FunctionTask)(
                name, pair, tools, catalog, needs[name], failing, partial(self._reduce_task, name)
            )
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
            system_prompt="" if self.chat else None,
        )
        vars(simulator)["definition"] = self
        return simulator

    def _reduce_action(self, action: Action) -> tuple[Any, ...]:
        return _action, (self, action.operation, action.arguments())

    def _reduce_task(self, name: str) -> tuple[Any, ...]:
        return _task, (self, name)


class _Simulator(Simulator):
    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (vars(self)["definition"], "simulator")


def _imported(module: str, name: str) -> object:
    return getattr(importlib.import_module(module), name)._definition


def _restored(token: str, names: list[str], members: bytes) -> object:
    if living := _LIVING.get(token):
        return living
    # A process that `multiprocessing` spawns has run the script itself, and has classes of its own from that.
    if names and hasattr(getattr(sys.modules["__main__"], names[0], None), "_definition"):
        return _imported("__main__", names[0])
    return Definition(*pickle.loads(members).fn)


def _action(definition: Definition, operation: str, arguments: dict[str, Any]) -> Action:
    return definition.simulator.catalog[operation].model_validate(arguments)


def _task(definition: Definition, name: str) -> object:
    return definition.simulator.tasks[name]
