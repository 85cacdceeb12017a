"""A user's mistakes, each worded as one clear line."""

import importlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from types import ModuleType


class UsageError(ValueError):
    """A user's mistake. The message is one line that says how to put it right."""


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise UsageError(
            f"This needs {error.name or module}, which is not installed. "
            f'In a checkout of orgos-env, run: pip install ".[{extra}]"'
        ) from error


@contextmanager
def user_options() -> Iterator[None]:
    """Turn a simulator's refusal of a task, difficulty, split or seed into a `UsageError`."""
    try:
        yield
    except ValueError as error:
        raise UsageError(str(error)) from None


def check_count(name: str, number: object, least: int = 0) -> None:
    if not (isinstance(number, Integral) and int(number) >= least):
        raise UsageError(f"{name} must be a whole number from {least}, not {number!r}.")


def check_share(name: str, share: float) -> None:
    if not 0 <= share <= 1:
        raise UsageError(f"{name} is a share from 0 to 1, not {share!r}.")


def as_names(what: str, names: Iterable[str]) -> list[str]:
    """One name or several, as a list."""
    listed = [names] if isinstance(names, str) else list(names)
    if not listed:
        raise UsageError(f"{what} is empty. Name at least one, or leave it out to get them all.")
    return listed
