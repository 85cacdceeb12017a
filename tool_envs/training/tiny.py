"""`model: tiny`: a transformer that learns a task from scratch on a CPU, with its tokenizer and template.

A model this small can only learn to copy a value if the value is the same tokens wherever it stands, and it
is only quick if everything else takes few tokens. The tokenizer learns which is which from demonstrations.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import GenerationConfig, PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM, set_seed
from trl.chat_template_utils import qwen3_template

Messages = Sequence[dict[str, Any]]

_MERGE_LIMIT = 4096
_FIXED_WORD_SHARE = 0.05
_LETTER, _SIGN = "[A-Za-z_]", r"[^A-Za-z_0-9\n]"
# What opens an object inside a call. With a token of its own to follow, the choice of a key is learned more reliably.
_NESTED = r'(?<!arguments)":\{"'
_PAD, _END = "<|endoftext|>", "<|im_end|>"
_SPECIAL = [_PAD, _END, *(f"<|im_start|>{role}\n" for role in ("system", "user", "assistant", "tool"))]
_BYTES = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)

# It leaves out `tools`: the schemas are many times longer than an episode, and the model could not read them.
_TEMPLATE = r"""
{%- for message in messages %}
    {{- '<|im_start|>' + message.role + '\n' }}
    {%- if message.role == 'assistant' %}
        {%- generation %}
            {{- message.content or '' }}
            {%- for call in message.tool_calls or [] %}
                {%- set body = {'name': call.function.name, 'arguments': call.function.arguments} %}
                {{- '<tool_call>' + body | tojson(separators=(',', ':')) + '</tool_call>' }}
            {%- endfor %}
            {{- '<|im_end|>' }}
        {%- endgeneration %}
    {%- else %}
        {{- message.content + '<|im_end|>' }}
    {%- endif %}
{%- endfor %}
{%- if add_generation_prompt %}
    {{- '<|im_start|>assistant\n' }}
{%- endif %}
""".strip()


def build(conversations: Sequence[Messages], seed: int = 0) -> tuple[Any, Any]:
    """An untrained model, and a tokenizer fitted to the conversations: the `messages` of demonstrations."""
    tokenizer = _tokenizer(conversations)
    turns = [
        [message] for messages in conversations for message in messages if message["role"] == "assistant"
    ]
    longest_turn = max(map(len, tokenizer.apply_chat_template(turns, return_dict=False)))
    special = {"pad_token_id": tokenizer.pad_token_id, "eos_token_id": tokenizer.eos_token_id}
    set_seed(seed)
    model = Qwen3ForCausalLM(
        Qwen3Config(
            vocab_size=len(tokenizer),
            hidden_size=96,
            intermediate_size=192,
            num_hidden_layers=3,
            num_attention_heads=4,
            num_key_value_heads=4,
            head_dim=24,
            tie_word_embeddings=True,
            **special,
        )
    )
    # Larger embeddings and sharper attention than the defaults: with them, copying is learned much sooner.
    torch.nn.init.normal_(model.get_input_embeddings().weight, std=0.05)
    for layer in model.model.layers:
        torch.nn.init.constant_(layer.self_attn.q_norm.weight, 1.5)
        torch.nn.init.constant_(layer.self_attn.k_norm.weight, 1.5)
    model.generation_config = GenerationConfig(do_sample=True, max_new_tokens=longest_turn + 8, **special)
    return model, tokenizer


def _tokenizer(conversations: Sequence[Messages]) -> Any:
    """Byte-level tokens in which fixed wording merges freely, and other words and numbers stand alone."""
    texts = _wrap(Tokenizer(models.BPE())).apply_chat_template(list(conversations), tokenize=False)
    counts = Counter(word for text in texts for word in set(re.findall(f"{_LETTER}+", text)))
    common = {word for word, count in counts.items() if count >= _FIXED_WORD_SHARE * len(texts)}
    fixed = f"(?:{'|'.join(sorted(common - set(_value_edges(conversations))))})(?!{_LETTER})"
    # Wording merges only within a line, or each combination of lines would be a rare token of its own.
    piece = rf"{_NESTED}| ?(?!{fixed}){_LETTER}+|[0-9]{{1,2}}|(?:{fixed}|(?!{_NESTED}){_SIGN})+\n?|\n"
    turns = (turn for text in texts for turn in re.split("|".join(map(re.escape, _SPECIAL)), text))
    pieces = Counter(found for turn in turns for found in re.findall(piece, turn))

    # A unigram model whose tokens all score the same spells a text in the fewest of them.
    tokenizer = Tokenizer(models.Unigram([(token, -1.0) for token in _vocabulary(pieces)]))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split(Regex(piece), "isolated"), _BYTES]
    )
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(_SPECIAL)
    return _wrap(tokenizer)


def _vocabulary(pieces: Counter[str]) -> list[str]:
    """Every byte, and the tokens that a BPE of the pieces ends up using.

    The merges on the way to those are left out. They are half of a BPE, and on a CPU most of a training step's
    time goes with the size of the vocabulary.
    """
    bpe = Tokenizer(models.BPE())
    bpe.pre_tokenizer = _BYTES
    trainer = trainers.BpeTrainer(vocab_size=_MERGE_LIMIT, min_frequency=2, show_progress=False)
    bpe.train_from_iterator(pieces.elements(), trainer)
    used = {token for piece in pieces for token in bpe.encode(piece).tokens}
    return sorted(used.union(_BYTES.alphabet()))


def _wrap(backend: Any) -> Any:
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token=_PAD, eos_token=_END, chat_template=_TEMPLATE, padding_side="left"
    )
    tokenizer.response_template = qwen3_template
    return tokenizer


def _value_edges(conversations: Sequence[Messages]) -> Iterator[str]:
    """The first and last word of each text that a call sends: where a copy starts and stops.

    Ids are left out, since only their digits need copying.
    """
    pending = [
        call["function"]["arguments"]
        for messages in conversations
        for message in messages
        for call in message.get("tool_calls") or ()
    ]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending += value.values()
        elif isinstance(value, str) and not re.search(r"\d", value):
            words = re.findall(f"{_LETTER}+", value)
            yield from words[:1] + words[-1:]
