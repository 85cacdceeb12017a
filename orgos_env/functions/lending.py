"""The tables of a large state, as a function sees them: a record is copied when the function first reaches it."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, SupportsIndex

from orgos_env.functions.snapshot import contents, snapshot
from orgos_env.functions.watch import Watch

_FEW = 32


class Record:
    """One item of a table, which shares nothing that can change with the rest of the state.

    Attributes:
        original: It stands in the table until a function reaches it, and is never changed.
        spares: Copies that were only read, and can be lent again.
    """

    def __init__(self, pickled: bytes, original: object) -> None:
        self.pickled, self.original = pickled, original
        self.spares: list[Loan] = []

    def is_intact(self, copy: object) -> bool:
        return (pickled := pickle.dumps(copy)) == self.pickled or pickled == self._pickled_again

    @cached_property
    def _pickled_again(self) -> bytes:
        """A copy may pickle in other bytes than its original, since it shares other texts."""
        return pickle.dumps(pickle.loads(self.pickled))

    @cached_property
    def snapshot(self) -> Any:
        return snapshot(self.original)

    @cached_property
    def contents(self) -> set[Any]:
        return contents(self.snapshot)


@dataclass(slots=True)
class Loan:
    """A copy of a record. It gets a `watch` once it has been read among many."""

    copy: object
    record: Record
    watch: Watch | None = None


class Lender:
    """The records that one call has reached.

    Attributes:
        shelf: Each record, by the `id` of its original.
        loans: By the `id` of each one's copy.
    """

    def __init__(self, shelf: Mapping[int, Record]) -> None:
        self.shelf = shelf
        self.loans: dict[int, Loan] = {}

    def lend(self, item: object) -> object:
        if (record := self.shelf.get(id(item))) is None:
            return item
        try:
            loan = record.spares.pop()
        except IndexError:
            loan = Loan(pickle.loads(record.pickled), record)
        self.loans[id(loan.copy)] = loan
        return loan.copy

    def intact(self, expects_writes: bool) -> dict[int, Record]:
        """The records whose copies are unchanged, by each copy's `id`.

        The first few are always pickled, so that a function is found out even if it only writes equal values.
        """
        first = islice(self.loans.values(), _FEW)
        trusts = not expects_writes and all(loan.record.is_intact(loan.copy) for loan in first)
        return {
            key: loan.record
            for key, loan in self.loans.items()
            if (trusts and loan.watch and loan.watch.sees_no_change()) or loan.record.is_intact(loan.copy)
        }

    def take_back(self) -> None:
        """Only for copies that are intact, and that nothing else holds."""
        is_scan = len(self.loans) > _FEW
        for loan in self.loans.values():
            if is_scan and not loan.watch:
                loan.watch = Watch(loan.copy)
            loan.record.spares.append(loan)


def _reaching_all(method: Callable[..., Any]) -> Any:
    def reach_and_call(table: "LentDict | LentList", /, *args: object, **kwargs: object) -> object:
        if not table.is_reached:
            table.is_reached = True
            table.reach_all()
        return method(table, *args, **kwargs)

    return reach_and_call


def _reaching_one(method: Callable[..., Any]) -> Any:
    def reach_and_call(table: "LentDict | LentList", /, *args: Any) -> object:
        if not table.is_reached:
            table.reach(*args[:1])
        return method(table, *args)

    return reach_and_call


class LentDict(dict[Any, Any]):
    lender, is_reached = Lender({}), False

    def reach(self, key: object) -> None:
        if key in self:
            self[key] = self.lender.lend(super().__getitem__(key))

    def reach_all(self) -> None:
        self.update(zip(self, map(self.lender.lend, super().values()), strict=True))

    def __iter__(self) -> Iterator[Any]:
        """Without one of its own, `dict(table)` and `**table` would read past `__getitem__`."""
        return super().__iter__()

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return dict, (), None, None, iter(self.items())

    __getitem__ = _reaching_one(dict.__getitem__)
    get = _reaching_one(dict.get)
    pop = _reaching_one(dict.pop)
    setdefault = _reaching_one(dict.setdefault)
    values = _reaching_all(dict.values)
    items = _reaching_all(dict.items)
    popitem = _reaching_all(dict.popitem)


class LentList(list[Any]):
    lender, is_reached = Lender({}), False

    def reach(self, at: int | slice = -1) -> None:
        if isinstance(at, slice):
            self[at] = map(self.lender.lend, super().__getitem__(at))
        else:
            self[at] = self.lender.lend(super().__getitem__(at))

    def reach_all(self) -> None:
        self.reach(slice(None))

    def __iter__(self) -> Iterator[Any]:
        """A search that stops early reaches no further."""
        for at, item in enumerate(super().__iter__()):
            self[at] = own = self.lender.lend(item)
            yield own

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return list, (), None, iter(self)

    __getitem__ = _reaching_one(list.__getitem__)
    pop = _reaching_one(list.pop)
    __reversed__ = _reaching_all(list.__reversed__)
    copy = _reaching_all(list.copy)
    sort = _reaching_all(list.sort)
    __mul__ = __rmul__ = _reaching_all(list.__mul__)
    __radd__ = _reaching_all(lambda table, other: NotImplemented)  # The other list then joins them.

    def __add__(self, other: list[Any]) -> list[Any]:
        return [*self, *other]
