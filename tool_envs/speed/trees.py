"""A cache of keys and values in which rows that start alike share the slots of that start."""

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import torch

from tool_envs.speed.attention import attend

_ROOT = -1
_SPARE = 128  # The stores grow by so many slots. A product would copy a slice, so it takes them whole.


def shared_length(rows: Sequence[Sequence[int]]) -> int:
    """How many tokens all the rows start with."""
    differing = (at for at, column in enumerate(zip(*rows, strict=False)) if len(set(column)) > 1)
    return next(differing, min(map(len, rows)))


class Tree:
    """Each token has a slot, which is found from the slot of the token before it."""

    def __init__(self) -> None:
        self._slots: dict[tuple[int, int], int] = {}
        self._layers: dict[int, list[Any]] = {}

    @property
    def room(self) -> int:
        return (len(self._slots) // _SPARE + 1) * _SPARE

    def find(self, tokens: Sequence[int]) -> list[int]:
        """The slots of as many of the tokens as it holds."""
        path, slot = [], _ROOT
        for token in tokens:
            if (slot := self._slots.get((slot, token), _ROOT)) == _ROOT:
                break
            path.append(slot)
        return path

    def add(self, tokens: Sequence[int]) -> tuple[list[int], int]:
        """The slots of all the tokens, and how many of them were there before."""
        path = self.find(tokens)
        known = len(path)
        for token in tokens[known:]:
            path.append(self._slots.setdefault((path[-1] if path else _ROOT, token), len(self._slots)))
        return path, known

    def copy_from(self, other: "Tree", tokens: Sequence[int]) -> None:
        """Take what another tree holds of the tokens."""
        theirs = other.find(tokens)
        own, known = self.add(tokens[: len(theirs)])
        if known < len(own):
            source, target = torch.tensor(theirs[known:]), torch.tensor(own[known:])
            for layer, stores in other._layers.items():
                self.write(layer, target, *(store.index_select(2, source) for store in stores))

    def write(self, layer: int, slots: Any, keys: Any, values: Any) -> list[Any]:
        """Fill slots of a layer, and return all its keys and all its values."""
        stores = self._layers.get(layer) or [keys[:, :, :0], values[:, :, :0]]
        if more := self.room - stores[0].shape[2]:
            stores = self._layers[layer] = [
                torch.nn.functional.pad(store, (0, 0, 0, more)) for store in stores
            ]
        for store, new in zip(stores, (keys, values), strict=True):
            store.index_copy_(2, slots, new)
        return stores


class _Part(NamedTuple):
    """The tokens of one tree in a pass: their slots, and the slots that each attends to."""

    tree: Tree
    slots: Any
    mask: Any


class Pass:
    """One call of the model, on the tokens of some rows that their trees lack, laid out as one sequence.

    A row's last token is always read, for the logits that follow it.
    """

    def __init__(self, rows: dict[Tree, list[tuple[int, ...]]]) -> None:
        self._ids: list[int] = []
        self._positions: list[int] = []
        self._ends: list[int] = []
        self._parts = [self._lay_out(tree, own) for tree, own in rows.items()]
        self._layers = count()

    def _lay_out(self, tree: Tree, rows: list[tuple[int, ...]]) -> _Part:
        paths = [tree.add(row) for row in rows]
        slots, masks = [], []
        for row, (path, known) in zip(rows, paths, strict=True):
            start = min(known, len(row) - 1)
            self._ids += row[start:]
            self._positions += range(start, len(row))
            self._ends.append(len(self._ids) - 1)
            slots += path[start:]
            mask = torch.zeros(len(row) - start, tree.room, dtype=torch.bool)
            mask[:, path] = mask.new_ones(len(mask), len(row)).tril(start)
            masks.append(mask)
        return _Part(tree, torch.tensor(slots), torch.cat(masks)[None, None])

    def logits(self, model: Any) -> Any:
        """What follows each row. The model's attention must be `attend_in_trees`."""
        ids, positions = torch.tensor([[self._ids], [self._positions]])
        ends = torch.tensor(self._ends)
        return model(
            input_ids=ids, position_ids=positions, logits_to_keep=ends, use_cache=False, trees=self
        ).logits[0]

    def attend(self, module: Any, query: Any, key: Any, value: Any, **options: Any) -> Any:
        layer, sizes, outputs = next(self._layers), [len(part.slots) for part in self._parts], []
        splits = (each.to(value.dtype).split(sizes, 2) for each in (query, key, value))
        for part, queries, keys, values in zip(self._parts, *splits, strict=True):
            stores = part.tree.write(layer, part.slots, keys, values)
            outputs.append(attend(module, queries, stores[0], stores[1], part.mask, **options)[0])
        return torch.cat(outputs, 1)


def attend_in_trees(
    module: Any, query: Any, key: Any, value: Any, _: None, *, trees: Pass, **options: Any
) -> tuple[Any, None]:
    return trees.attend(module, query, key, value, **options), None
