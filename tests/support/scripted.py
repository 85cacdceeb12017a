"""A real model whose generation follows a script, and a real `GRPOTrainer` run around it.

Only `generate` is replaced. Parsing, tool calls, rewards, the loss and the update are TRL's own.
"""

import json

import torch
from trl import GRPOConfig, GRPOTrainer

from tool_envs.models import CHAT_TEMPLATE_KWARGS, prepare_tokenizer
from tool_envs.training import tiny


def scripted_model(conversations, schemas=None):
    """A tiny model and its tokenizer, which continue whichever conversation starts with the prompt.

    Where several do, the rows of a batch take them in turn. A prompt that starts none is an error, so the
    conversations also prove what the prompts were. `model.prompts` keeps the token ids of each. Given `schemas`,
    the template is Qwen3's, which prints them.
    """
    conversations = list(conversations)
    extra = [[{"role": "user", "content": json.dumps(schemas)}]] * 2 if schemas else []
    model, tokenizer = tiny.build(conversations + extra)
    if schemas:
        tokenizer.chat_template = model.generation_config.max_new_tokens = None
        prepare_tokenizer(tokenizer)
    scripts = tokenizer.apply_chat_template(
        conversations, tools=schemas, tokenize=False, **CHAT_TEMPLATE_KWARGS
    )
    end = tokenizer.eos_token

    def reply(row, ids):
        prompt = tokenizer.decode(ids)
        rests = [script[len(prompt) :] for script in scripts if script.startswith(prompt)]
        assert rests, f"No script starts with {prompt!r}"
        return tokenizer.encode(rests[row % len(rests)].partition(end)[0] + end)

    def generate(input_ids, attention_mask, **options):
        prompts = [ids[mask.bool()].tolist() for ids, mask in zip(input_ids, attention_mask, strict=True)]
        model.prompts += prompts
        replies = [torch.tensor(reply(row, ids)) for row, ids in enumerate(prompts)]
        padded = torch.nn.utils.rnn.pad_sequence(
            replies, batch_first=True, padding_value=tokenizer.pad_token_id
        )
        return torch.cat([input_ids, padded], dim=1)

    model.prompts, model.generate = [], generate
    return model, tokenizer


def run_grpo(model, tokenizer, dataset, factory, out, *, reward_funcs=(), group=2, **config):
    """Take one step over the whole dataset. Return what TRL logged, and each rollout as a dict."""
    rollouts = []

    def record(prompts, completions, environments, **columns):
        for prompt, completion, tools in zip(prompts, completions, environments, strict=True):
            episode = tools.env.episode.fork()
            rollouts.append({"prompt": prompt, "completion": completion, "episode": episode, "tools": tools})
        return [0.0] * len(prompts)

    defaults = {
        "output_dir": str(out),
        "use_cpu": True,
        "bf16": False,
        "max_steps": 1,
        "logging_steps": 1,
        "num_generations": group,
        "per_device_train_batch_size": group * len(dataset),
        "save_strategy": "no",
        "report_to": "none",
        "disable_tqdm": True,
        "chat_template_kwargs": CHAT_TEMPLATE_KWARGS,
    }
    trainer = GRPOTrainer(
        model=model,
        processing_class=tokenizer,
        train_dataset=dataset,
        environment_factory=factory,
        reward_funcs=[record, *reward_funcs],
        args=GRPOConfig(**defaults | config),
    )
    trainer.train()
    return trainer.state.log_history[0], rollouts
