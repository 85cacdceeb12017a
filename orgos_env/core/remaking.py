"""Pickling a class that was made at run time."""

import copyreg
from typing import Any


class Remade(type):
    """Pickle cannot import such a class, so its `_remake` holds a function and the arguments that give it again.

    A user's subclass has none of its own, and pickles by name.
    """

    def __init_subclass__(cls) -> None:
        copyreg.pickle(cls, _reduce)


def _reduce(made: type) -> Any:
    return vars(made).get("_remake") or made.__qualname__


copyreg.pickle(Remade, _reduce)
