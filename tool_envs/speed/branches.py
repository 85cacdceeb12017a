"""Learning several rows in one pass, with the tokens that they start with read once.

The rows are laid out as one sequence: the first, and then each other one from where it leaves the row before it. Every
token keeps the position that it has in its own row, and attends to that row alone. So the loss and the gradient are
those of the separate rows.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import torch
from accelerate.utils import send_to_device
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from tool_envs.speed.attention import attend
from tool_envs.speed.trees import shared_length

NO_LOSS = -100
_NAME = "branches"

Tokens = Mapping[str, Sequence[int]]


class Branches(NamedTuple):
    """Rows as one sequence, in which each token is there to predict one next token.

    Attributes:
        places: For each row, where in the sequence its second token, its third and so on are predicted.
    """

    input_ids: list[int]
    position_ids: list[int]
    places: list[list[int]]


def branches_of(rows: Sequence[list[int]]) -> Branches:
    """Rows share all that they have in common, so one that is repeated adds nothing."""
    branches = Branches([], [], [[] for _ in rows])
    last_row: list[int] = []
    last_places: list[int] = []
    for number in sorted(range(len(rows)), key=rows.__getitem__):
        row = rows[number]
        # The last token in common is read again, since another follows it here.
        start, end = max(shared_length([last_row, row]) - 1, 0), len(row) - 1
        first_place = len(branches.input_ids)
        branches.places[number] = [*last_places[:start], *range(first_place, first_place + end - start)]
        branches.input_ids.extend(row[start:end])
        branches.position_ids.extend(range(start, end))
        last_row, last_places = row, branches.places[number]
    return branches


def joined(rows: Sequence[Tokens]) -> Tokens:
    """Labelled rows as one. They share only what comes before any label, since a loss counts each token once."""
    # A label is predicted at the token before it, so that token must be in the row's own part.
    unlearned = min(next(at for at, label in enumerate(row["labels"]) if label != NO_LOSS) for row in rows)
    shared = max(0, min(shared_length([row["input_ids"] for row in rows]), unlearned - 1))
    bundle: dict[str, list[int]] = {"input_ids": [], "labels": [], "position_ids": []}
    for number, row in enumerate(rows):
        start = shared if number else 0
        bundle["input_ids"] += row["input_ids"][start:]
        bundle["labels"] += [NO_LOSS, *row["labels"][start + 1 :]]
        bundle["position_ids"] += range(start, len(row["input_ids"]))
    return bundle


def collate(bundles: Sequence[Tokens]) -> dict[str, Any]:
    """A model's inputs. A batch is one sequence, and has no padding."""
    batch = {key: torch.tensor([[each for bundle in bundles for each in bundle[key]]]) for key in bundles[0]}
    positions = batch["position_ids"][0].tolist()
    starts = [at for at, position in enumerate(positions) if not at or position != positions[at - 1] + 1]
    # Each branch's first position and its length. A model hands an argument that it does not know down to its
    # attention. They are no tensor, or every layer would wait for a GPU to read them.
    spans = [(positions[start], end - start) for start, end in pairwise([*starts, len(positions)])]
    return batch | {"branch_spans": spans, "attention_mask": torch.ones_like(batch["input_ids"])}


def attend_in_branches(model: Any) -> bool:
    """Have the model read what `collate` gives, if it can. It reads other inputs as before."""
    if not model._supports_sdpa:  # Its attention is more than the usual product.
        return False
    before = model.config._attn_implementation
    AttentionInterface.register(_NAME, _attend)
    AttentionMaskInterface.register(_NAME, sdpa_mask)
    model.set_attn_implementation(_NAME)
    can: bool = _keeps_rows_apart(model)
    if not can:
        model.set_attn_implementation(before)
    return can


@torch.no_grad()  # type: ignore[untyped-decorator]
def _keeps_rows_apart(model: Any) -> bool:
    """A recurrent layer does not, nor does an attention that is not told the positions."""

    def last_logits(*ids: int) -> Any:
        batch = collate([{"input_ids": ids, "position_ids": [0, 1, 2, 1, 2]}])
        return model.eval()(**send_to_device(batch, model.device), use_cache=False).logits[0, -1]

    try:
        return bool(torch.allclose(last_logits(9, 10, 11, 12, 13), last_logits(9, 14, 15, 12, 13), atol=1e-6))
    except TypeError:
        return False


def _attend(
    module: Any, query: Any, key: Any, value: Any, mask: Any, branch_spans: Any = None, **options: Any
) -> tuple[Any, None]:
    kernel = attend if query.dtype == torch.bfloat16 else sdpa_attention_forward
    if branch_spans is None:
        return kernel(module, query, key, value, mask, **options)[0], None
    firsts, sizes = zip(*branch_spans, strict=True)
    window, outputs = options.get("sliding_window"), []
    keys, values = key[:, :, :0], value[:, :, :0]
    parts = (each.split(sizes, 2) for each in (query, key, value))
    for shared, queries, own_keys, own_values in zip(firsts, *parts, strict=True):
        mask = None
        keys = torch.cat([keys[:, :, :shared], own_keys], 2)
        values = torch.cat([values[:, :, :shared], own_values], 2)
        if shared or window:
            seen = queries.new_ones(queries.shape[2], keys.shape[2], dtype=torch.bool).tril(shared)
            mask = (seen.triu(shared - window + 1) if window else seen)[None, None]
        outputs.append(kernel(module, queries, keys, values, mask, **options)[0])
    return torch.cat(outputs, 1), None
