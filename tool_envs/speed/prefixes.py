"""Generation that reads no token twice.

A group shares its prompt, and its replies for as long as they agree. A reply that has ended leaves the batch, and a
later turn goes on from the last one.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AttentionInterface, DynamicCache, DynamicLayer

from tool_envs.speed.trees import Pass, Tree, attend_in_trees, shared_length

SMALL_MODEL = 10**7
"""With fewer parameters than this, a call into the model costs more than its arithmetic."""

_NAME = "trees"
_CACHE_BYTES = 1.5 * 2**30

_Row = tuple[int, ...]


class PrefixCache:
    """Stands in for a model's `generate`, and draws from the same distribution but for rounding.

    It remembers the last batch, so `clear` must be called when the weights change. Where it would not help or
    would not be exact, it calls `generate` as it is.
    """

    def __init__(self, model: Any) -> None:
        self._model, self._generate, self._in_use = model, model.generate, suits(model)
        self._trees: list[Tree] = []

    @property
    def capacity(self) -> int:
        """The tokens whose keys and values take little memory, or 0 if it is not in use."""
        if not self._in_use:
            return 0
        config = self._model.config
        heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
        width = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        return int(_CACHE_BYTES / (2 * config.num_hidden_layers * heads * width * self._model.dtype.itemsize))

    def clear(self) -> None:
        self._trees = []

    def generate(self, input_ids: Any, attention_mask: Any, **options: Any) -> Any:
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        if not self._in_use or _decodes_otherwise(options):
            return self._generate(**inputs, **options)
        rows = [tuple(row[mask.bool()].tolist()) for row, mask in zip(input_ids, attention_mask, strict=True)]
        with _in_trees(self._model):
            return self._generate(**inputs, **options, custom_generate=_Decoder(rows, self._read(rows)))

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def _read(self, rows: list[_Row]) -> list[Tree]:
        """Each row's tree, which holds all but its last token. Only what no remembered tree holds is read."""
        trees: dict[_Row, Tree] = {}
        for family in _families(rows):
            tree, starts = Tree(), [row[:-1] for row in family]
            for start in starts if self._trees else ():
                tree.copy_from(max(self._trees, key=lambda known: len(known.find(start))), start)
            if unread := [start for start in starts if len(tree.find(start)) < len(start)]:
                Pass({tree: unread}).logits(self._model)
            self._trees.append(tree)
            trees |= dict.fromkeys(family, tree)
        self._trees = list(dict.fromkeys(trees.values()))
        return [trees[row] for row in rows]


class _Decoder:
    """The loop that `generate` runs, once it has made its settings into processors and criteria."""

    def __init__(self, rows: list[_Row], trees: list[Tree]) -> None:
        self._rows, self._trees = rows, trees

    def __call__(
        self,
        model: Any,
        input_ids: Any,
        logits_processor: Any,
        stopping_criteria: Any,
        generation_config: Any,
        **_: Any,
    ) -> Any:
        going = list(range(len(input_ids)))
        while going:
            logits = self._logits(model, going).float()
            scores = logits.new_zeros(len(input_ids), logits.shape[1])
            scores[going] = logits
            scores = logits_processor(input_ids, scores)[going]
            chosen = _sample(scores) if generation_config.do_sample else scores.argmax(-1)
            column = input_ids.new_full((len(input_ids), 1), generation_config.pad_token_id or 0)
            column[going, 0] = chosen
            input_ids = torch.cat([input_ids, column], 1)
            for number, token in zip(going, chosen.tolist(), strict=True):
                self._rows[number] += (token,)
            ended = stopping_criteria(input_ids, None)
            going = [number for number in going if not ended[number]]
        return input_ids

    def _logits(self, model: Any, numbers: list[int]) -> Any:
        distinct: dict[Tree, list[_Row]] = defaultdict(list)
        for row, tree in {self._rows[number]: self._trees[number] for number in numbers}.items():
            distinct[tree].append(row)
        order = [row for rows in distinct.values() for row in rows]
        return Pass(distinct).logits(model)[[order.index(self._rows[number]) for number in numbers]]


def _sample(scores: Any) -> Any:
    """As `torch.multinomial`, which draws a random number for every token of the vocabulary."""
    cumulative = scores.softmax(-1).cumsum(-1)
    points = (1 - torch.rand(len(scores), 1)) * cumulative[:, -1:]
    return torch.searchsorted(cumulative, points)[:, 0]


def _families(rows: list[_Row]) -> list[list[_Row]]:
    """The distinct rows, with those together that have most of their tokens in common."""
    families: list[list[_Row]] = []
    for row in sorted(set(rows)):
        if families and 2 * shared_length([families[-1][0], row]) > len(row):
            families[-1].append(row)
        else:
            families.append([row])
    return families


@contextmanager
def _in_trees(model: Any) -> Iterator[None]:
    before = model.config._attn_implementation
    AttentionInterface.register(_NAME, attend_in_trees)
    model.set_attn_implementation(_NAME)
    try:
        yield
    finally:
        model.set_attn_implementation(before)


def suits(model: Any) -> bool:
    """Whether the model is on a CPU, is not tiny, and keeps for each token what depends only on earlier ones."""
    config, adapter = model.config, getattr(model, "active_peft_config", None)
    # These kinds of position encoding change with the length of the whole sequence.
    stretches = any(kind in str(getattr(config, "rope_parameters", "")) for kind in ("dynamic", "longrope"))
    return bool(
        model.device.type == "cpu"
        and model.num_parameters() >= SMALL_MODEL
        and config.get_text_config() is config
        and model._supports_sdpa
        and model.is_backend_compatible()
        and model._supports_logits_to_keep()
        and all(type(layer) is DynamicLayer for layer in DynamicCache(config=config).layers)
        and not (stretches or (adapter and adapter.is_prompt_learning))
    )


def _decodes_otherwise(options: dict[str, Any]) -> bool:
    settings = vars(options["generation_config"]) | options if "generation_config" in options else options
    return (settings.get("num_beams") or 1) > 1 or bool(settings.get("return_dict_in_generate"))
