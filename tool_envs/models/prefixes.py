"""Generation that reads no token twice: a group shares its prompt, and a turn goes on from the last one.

It imports PyTorch, so the package does not import it.
"""

import inspect
from typing import Any, NamedTuple

import torch
from transformers import Cache, DynamicCache, DynamicLayer, LlamaModel

SMALL_MODEL = 10**7
"""With fewer parameters than this, a call into the model costs more than its arithmetic."""

_SPARE = 64
_CACHE = "cache" if "cache" in inspect.signature(LlamaModel.forward).parameters else "past_key_values"


class _Row(NamedTuple):
    """Tokens that a cache holds in one of its rows, after the padding."""

    tokens: list[int]
    cache: Any
    row: int
    start: int


class PrefixCache:
    """Stands in for a model's `generate`, with the same results but for rounding.

    It remembers the last batch, so `clear` must be called when the weights change. Where it would not help or
    would not be exact, it calls `generate` as it is.
    """

    def __init__(self, model: Any) -> None:
        self._model, self._generate, self.in_use = model, model.generate, suits(model)
        self._rows: list[_Row] = []

    def clear(self) -> None:
        self._rows = []

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def generate(self, input_ids: Any, attention_mask: Any, *, keep: bool = False, **options: Any) -> Any:
        """The prompts are padded on the left. With `keep`, this batch is remembered beside what already is."""
        earlier = list(self._rows) if keep else []
        inputs, width = {"input_ids": input_ids, "attention_mask": attention_mask}, input_ids.shape[1]
        starts = (width - attention_mask.sum(1)).tolist()
        if not self.in_use or max(starts) > width - 2 or _manages_its_cache(options):
            return self._generate(**inputs, **options)
        layers: list[_Layer] = []
        cache = Cache(layers=layers)
        for row, start in enumerate(starts):
            # `generate` reads the last token itself, since it needs the logits that follow it.
            tokens = input_ids[row, start:-1].tolist()
            read = self._read(tokens)
            layers += (
                [] if layers else [_Layer(keys, values, len(starts), width - 1) for keys, values in read]
            )
            for layer, (keys, values) in zip(layers, read, strict=True):
                layer.keys[row, :, start:], layer.values[row, :, start:] = keys[0], values[0]
            self._rows.append(_Row(tokens, cache, row, start))
        self.clear()
        sequences = self._generate(**inputs, **{_CACHE: cache}, **options)
        held = sequences[:, : cache.get_seq_length()].tolist()
        self._rows = earlier + [
            _Row(held[row][start:], cache, row, start) for row, start in enumerate(starts)
        ]
        return sequences

    def _read(self, tokens: list[int]) -> list[tuple[Any, Any]]:
        """Each layer's keys and values for the tokens. Only those that no remembered row starts with are read."""
        shared = [_shared(row.tokens, tokens) for row in self._rows]
        known, read = max(shared, default=0), []
        if known:
            _, cache, row, start = self._rows[shared.index(known)]
            part = slice(row, row + 1), slice(None), slice(start, start + known)
            read = [(layer.keys[part], layer.values[part]) for layer in cache.layers]
        if known == len(tokens):
            return read
        cache, rest = DynamicCache(read or None), torch.tensor([tokens[known:]], device=self._model.device)
        self._model(input_ids=rest, use_cache=True, logits_to_keep=1, **{_CACHE: cache})
        return [(layer.keys, layer.values) for layer in cache.layers]


def suits(model: Any) -> bool:
    """Whether the model is on a CPU, is not tiny, and keeps for each token what depends only on earlier ones."""
    config, adapter = model.config, getattr(model, "active_peft_config", None)
    # These kinds of position encoding change with the length of the whole sequence.
    stretches = any(kind in str(getattr(config, "rope_parameters", "")) for kind in ("dynamic", "longrope"))
    return bool(
        model.device.type == "cpu"
        and model.num_parameters() >= SMALL_MODEL
        and config.get_text_config() is config
        and model._supports_logits_to_keep()
        and model._supports_default_dynamic_cache()
        and all(type(layer) is DynamicLayer for layer in DynamicCache(config=config).layers)
        and not (stretches or (adapter and adapter.is_prompt_learning))
    )


def _shared(a: list[int], b: list[int]) -> int:
    """How many tokens both start with."""
    return next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _manages_its_cache(options: dict[str, Any]) -> bool:
    settings = vars(options["generation_config"]) | options if "generation_config" in options else options
    return bool(
        _CACHE in settings
        or settings.get("cache_implementation")
        or settings.get("use_cache") is False
        or (settings.get("num_beams") or 1) > 1
    )


class _Layer(DynamicLayer):  # type: ignore[misc]
    """A layer's cache with room to spare. transformers' own copies all that it holds at every new token."""

    def __init__(self, keys: Any, values: Any, rows: int, length: int) -> None:
        """It starts as zeros, with the heads and the type of `keys` and `values`."""
        super().__init__()
        self.lazy_initialization(keys, values)
        self._stores = [x.new_zeros(rows, x.shape[1], length + _SPARE, x.shape[3]) for x in (keys, values)]
        self.keys, self.values = (store[:, :, :length] for store in self._stores)

    def update(self, key_states: Any, value_states: Any, *_: Any, **__: Any) -> tuple[Any, Any]:
        start = self.keys.shape[2]
        end = start + key_states.shape[2]
        if end > self._stores[0].shape[2]:
            self._stores = [torch.nn.functional.pad(x, (0, 0, 0, end - start + _SPARE)) for x in self._stores]
        for store, new in zip(self._stores, (key_states, value_states), strict=True):
            store[:, :, start:end] = new
        self.keys, self.values = (store[:, :, :end] for store in self._stores)
        self.keys.store, self.values.store = self._stores  # For `attend`.
        return self.keys, self.values
