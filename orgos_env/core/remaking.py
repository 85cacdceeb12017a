"""Pickling a class that was made at run time."""

import copyreg


class Remade(type):
    """Pickle cannot import such a class, so its `_remake` holds a function and the arguments that give it again.

    A user's subclass has none of its own, and pickles by name.
    """


copyreg.pickle(Remade, lambda cls: vars(cls).get("_remake") or cls.__qualname__)
