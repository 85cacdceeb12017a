"""Learning a bundle of demonstrations in one pass, with the start that they share read once.

The bundle is laid out as its first row, and then the rest of each other row. Every token keeps the position that it has
in its own row, and attends to that row alone. So the loss and the gradient are those of the separate rows.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

from tool_envs.errors import UsageError
from tool_envs.models.attention import attend
from tool_envs.records import Row

NO_LOSS = -100
_NAME = "branches"


def shared_length(rows: Sequence[Sequence[int]]) -> int:
    """How many tokens all the rows start with."""
    differing = (at for at, column in enumerate(zip(*rows, strict=False)) if len(set(column)) > 1)
    return next(differing, min(map(len, rows)))


def joined(rows: Sequence[Row]) -> Row:
    """Tokenized rows as one."""
    # A label is predicted at the token before it, so that token must be in the row's own part.
    unlearned = min(next(at for at, label in enumerate(row["labels"]) if label != NO_LOSS) for row in rows)
    shared = max(0, min(shared_length([row["input_ids"] for row in rows]), unlearned - 1))
    bundle: Row = {"input_ids": [], "labels": [], "position_ids": []}
    for number, row in enumerate(rows):
        start = shared if number else 0
        bundle["input_ids"] += row["input_ids"][start:]
        bundle["labels"] += [NO_LOSS, *row["labels"][start + 1 :]]
        bundle["position_ids"] += range(start, len(row["input_ids"]))
    return bundle


def collate(bundles: Sequence[Row]) -> dict[str, Any]:
    """A batch is one sequence, and has no padding."""
    return {key: torch.tensor([[each for bundle in bundles for each in bundle[key]]]) for key in bundles[0]}


def attend_in_branches(model: Any) -> None:
    """Have the model read what `collate` gives, or raise if it cannot."""
    AttentionInterface.register(_NAME, _attend)
    if model._supports_sdpa:  # Otherwise its attention is more than the usual product.
        model.set_attn_implementation(_NAME)
    if not (model._supports_sdpa and _keeps_rows_apart(model)):
        raise UsageError(
            f"A {model.config.model_type} model cannot read the requests of a bundle in one pass. "
            "Drop warm_start.requests."
        )


@torch.no_grad()  # type: ignore[untyped-decorator]
def _keeps_rows_apart(model: Any) -> bool:
    """A recurrent layer does not, nor does an attention that is not told the positions."""

    def last_logits(*ids: int) -> Any:
        tokens, positions = torch.tensor([[ids], [[0, 1, 2, 1, 2]]], device=model.device)
        return model.eval()(tokens, position_ids=positions, use_cache=False).logits[0, -1]

    try:
        return bool(torch.allclose(last_logits(9, 10, 11, 12, 13), last_logits(9, 14, 15, 12, 13), atol=1e-6))
    except TypeError:
        return False


def _attend(
    module: Any, query: Any, key: Any, value: Any, _: None, *, position_ids: Any, **options: Any
) -> tuple[Any, None]:
    positions = position_ids[0].tolist()
    starts = [at for at, position in enumerate(positions) if not at or position != positions[at - 1] + 1]
    sizes = [end - start for start, end in pairwise([*starts, len(positions)])]
    kernel = attend if query.dtype == torch.bfloat16 else sdpa_attention_forward
    window, outputs = options.get("sliding_window"), []
    parts = (each.split(sizes, 2) for each in (query, key, value))
    for start, queries, keys, values in zip(starts, *parts, strict=True):
        if not (shared := positions[start]):
            first_keys, first_values = keys, values
        else:
            keys = torch.cat([first_keys[:, :, :shared], keys], 2)
            values = torch.cat([first_values[:, :, :shared], values], 2)
        mask = None
        if shared or window:
            seen = queries.new_ones(queries.shape[2], keys.shape[2], dtype=torch.bool).tril(shared)
            mask = (seen.triu(shared - window + 1) if window else seen)[None, None]
        outputs.append(kernel(module, queries, keys, values, mask, **options)[0])
    return torch.cat(outputs, 1), None
