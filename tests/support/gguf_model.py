"""A Llama model from the hub as a GGUF file. conda-forge's llama.cpp comes without its converter."""

import json
from pathlib import Path

import gguf
from huggingface_hub import snapshot_download
from safetensors.torch import load_file


def write_gguf(name, path, chat_template):
    folder = Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
    config, tokenizer = (
        json.loads((folder / file).read_bytes()) for file in ("config.json", "tokenizer.json")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary = tokenizer["model"]["vocab"]
    tokens, special = (
        sorted(vocabulary, key=vocabulary.get),
        {t["content"] for t in tokenizer["added_tokens"]},
    )
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if t in special else "NORMAL"] for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)

    names, small = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]),
        gguf.GGMLQuantizationType.Q8_0,
    )
    for key, tensor in load_file(folder / "model.safetensors").items():
        weights, target = tensor.float().numpy(), names.get_name(key, try_suffixes=[".weight"])
        if count := heads.get(key.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, and transformers the two halves of a head.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        if weights.ndim == 1:
            writer.add_tensor(target, weights)
        else:
            writer.add_tensor(target, gguf.quantize(weights, small), raw_dtype=small)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
