"""The episodes that are reserved for testing, and become training data only if the user allows it."""

from collections.abc import Collection, Iterable, Mapping

from orgos_env.core.result import echo
from orgos_env.core.simulator import DEFAULT_SPLIT, SPLITS
from tool_envs.errors import UsageError
from tool_envs.tools import Factory, tool_class

HELD_OUT = "held_out"
_RESERVED = (*(split for split in SPLITS if split != DEFAULT_SPLIT), HELD_OUT)


def is_held_out(factory: Factory) -> bool:
    return bool(getattr(tool_class(factory).env_class, "held_out", False))


class Reserve:
    """The splits and domains that `allow` does not name."""

    def __init__(self, allow: Iterable[str]) -> None:
        allowed = {allow} if isinstance(allow, str) else set(allow)
        for name in sorted(allowed.difference(_RESERVED, SPLITS)):
            raise UsageError(f"Cannot allow {echo(name)}. Choose from: {', '.join(_RESERVED)}.")
        self._barred = [name for name in _RESERVED if name not in allowed]

    def bars(self, split: object, held_out: bool) -> list[str]:
        """What would have to be allowed for such an episode."""
        return [name for name in self._barred if name == split or (held_out and name == HELD_OUT)]

    def check(self, factories: Mapping[str, Factory], split: str = DEFAULT_SPLIT) -> None:
        """Refuse to train on these simulators, if one is barred or the split is."""
        for name, factory in factories.items():
            if barred := self.bars(split, is_held_out(factory)):
                raise UsageError(f"These episodes of {name} are {spoiling(barred)}")


def spoiling(barred: Collection[str]) -> str:
    """The end of a message about episodes that are barred."""
    return (
        f"from {' or '.join(barred)}, and training on them would spoil your scores there. Use training "
        f"simulators with --split train, or pass {' '.join(f'--allow {name}' for name in barred)}."
    )
