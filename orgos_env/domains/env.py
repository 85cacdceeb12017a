"""A domain as a Gymnasium environment."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, ClassVar

from orgos_env.core import Observation, Simulator, SimulatorEnv
from orgos_env.core.remaking import Remade
from orgos_env.domains.api.deriving import Api
from orgos_env.domains.chat.task import ChatTask
from orgos_env.domains.chat.traps import chat_bounds
from orgos_env.domains.difficulty import DIFFICULTIES, Difficulty
from orgos_env.domains.model.domain import Domain
from orgos_env.domains.model.ids import OwnIds
from orgos_env.domains.solution.bounds import bounds
from orgos_env.domains.task import TASKS, DomainTask
from orgos_env.domains.voice.briefing import SYSTEM_PROMPT

REVISION = 2


class DomainEnv(SimulatorEnv[Observation], metaclass=Remade):
    """A world of records, tools and requests, made from one file by `domain_env`.

    Actions: for each table a list and a read, the file's verbs and lookups, and four tools that all domains share.

    Observations: the briefing, and the last call's result.

    Rewards: the change in `Grade.reward`, which is the score less a small penalty for harm.

    Episode end: `close_request`, or the difficulty's step limit.

    Arguments: `task`, `difficulty` and `split`. The difficulty defaults to `medium`, or else to the hardest below it
    that the domain offers.

    For difficulties of your own, subclass what `domain_env` returns, and set `difficulties`.

    Attributes:
        name: What logs call it. It defaults to the class's name, and is not inherited.
        about: The phrase that completes "You work at".
        held_out: Whether it is kept out of training.
        chat: Whether its episodes are conversations. It then has no shared tools, and `Say` replies to the user.
    """

    observation_type = Observation

    name: ClassVar[str]
    about: ClassVar[str]
    held_out: ClassVar[bool]
    chat: ClassVar[bool] = False
    difficulties: ClassVar[Mapping[str, Difficulty]] = DIFFICULTIES
    _domain: ClassVar[Domain]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if not hasattr(cls, "_domain"):
            raise TypeError("Subclass what domain_env returns, which has a file behind it.")
        if not cls.difficulties or not all(
            isinstance(each, Difficulty) for each in cls.difficulties.values()
        ):
            raise TypeError(f"{cls.__name__}.difficulties must map names to orgos_env.domains.Difficulty.")
        domain, api = cls._domain, Api(cls._domain, lambda: cls, cls.chat)
        cls.name, cls.held_out = vars(cls).get("name", cls.__name__), domain.held_out
        cls.about = domain.about
        has_own_ids = any(isinstance(table.ids, OwnIds) for table in domain.tables)
        tickets = {task: DomainTask(task, api, cls.difficulties) for task in TASKS}
        cls.simulator = Simulator(
            cls.name,
            REVISION,
            api.catalog,
            {ChatTask.name: ChatTask(api, cls.difficulties)} if cls.chat else tickets,
            tuple(cls.difficulties),
            bounds_by_difficulty={
                name: chat_bounds(level) if cls.chat else bounds(domain, level)
                for name, level in cls.difficulties.items()
            },
            case_sensitive=has_own_ids or any(tool.exact_schema for tool in api.catalog.values()),
            digest=_digest(domain, cls.difficulties),
            system_prompt="" if cls.chat else SYSTEM_PROMPT,
        )


def _digest(domain: Domain, difficulties: Mapping[str, Difficulty]) -> str:
    """A subclass's own difficulties change the episodes as an edit to the file does."""
    if difficulties == DIFFICULTIES:
        return domain.digest
    levels = json.dumps({name: asdict(level) for name, level in difficulties.items()}, default=sorted)
    return hashlib.blake2b(f"{domain.digest}{levels}".encode(), digest_size=8).hexdigest()
