"""Fitting a pair into `DPOTrainer`'s `max_length`. It drops a pair whose prompt fills that, and cuts others."""

import json

from tool_envs.records import Row
from tool_envs.tools import Schema

DPO_MAX_LENGTH = 1024
"""The default of `DPOConfig`."""

_CHARACTERS_PER_TOKEN = 3.5
_TEMPLATE_TOKENS = 100  # What a chat template says about how tools are called.


def fitted(pair: Row, max_length: int) -> Row:
    """The pair with as many of its tools as leave room for its tries, since the schemas are most of a prompt.

    Those that it calls always stay.
    """
    messages = [*pair["prompt"], *pair["chosen"], *pair["rejected"]]
    kept = {_name(call) for message in messages for call in message.get("tool_calls", ())}
    sizes = {_name(tool): _tokens(tool) for tool in pair["tools"]}
    room = max_length - _TEMPLATE_TOKENS - _tokens(messages) - sum(sizes.get(name, 0) for name in kept)
    for name, size in sizes.items():
        if name not in kept and size <= room:
            kept.add(name)
            room -= size
    return pair | {"tools": [tool for tool in pair["tools"] if _name(tool) in kept]}


def overflows(pair: Row, max_length: int) -> bool:
    """Whether its prompt alone is likely to fill the length."""
    return _TEMPLATE_TOKENS + _tokens([*pair["prompt"], *pair["tools"]]) >= max_length


def _name(schema: Schema) -> str:
    return str(schema["function"]["name"])


def _tokens(data: object) -> float:
    return len(json.dumps(data, ensure_ascii=False)) / _CHARACTERS_PER_TOKEN
