"""Every model plays the same episodes and items, with its likeliest tokens."""

import math
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from peft import PeftModel

from experiments.transfer import bfcl
from experiments.transfer.own_prompt import OwnPromptPolicy
from experiments.transfer.settings import Settings
from tool_envs import evaluate, make_dataset, read_episodes, suite
from tool_envs.cli.terminal import progress
from tool_envs.evaluation import HFPolicy
from tool_envs.models import load_model
from tool_envs.records import Row, layout
from tool_envs.training.configs import compute_dtype
from tool_envs.training.folder import Tick

Outcomes: TypeAlias = dict[str, bool]
"""Whether a model succeeded, by the episode or the item."""

_PLAY: dict[str, Any] = {"temperature": 0, "max_new_tokens": 160, "max_completion_length": 768}
# The episodes in progress fit one batch on a CPU, so that each keeps its cache from turn to turn.
_EPISODES_AT_ONCE, _ITEMS_AT_ONCE = 10, 40


class _Exam(NamedTuple):
    """Episodes that are played together."""

    max_tools: int | None
    shares: tuple[float, float]
    """Of the settings' number of episodes, at each of the difficulties."""


_DIFFICULTIES = ("direct", "easy")
_EXAMS = {
    "held_out": _Exam(6, (1, 0.25)),
    "all_tools": _Exam(None, (0.1, 0.025)),
}
_PLAYED = {
    "held_out_direct": ("held_out", ("direct",)),
    "held_out_easy": ("held_out", ("easy",)),
    "held_out_all_tools": ("all_tools", _DIFFICULTIES),
}
"""Each test's exam, and the difficulties of it that count."""
HELD_OUT = ("held_out_direct", "held_out_easy")
TESTS = (*_PLAYED, *bfcl.CATEGORIES)


class Candidate:
    """A model to be scored, and the folder of its scores."""

    def __init__(
        self, name: str, source: str | Path, settings: Settings, out: Path, own_prompt: str | None = None
    ) -> None:
        self._name, self._source, self._settings, self._out = name, source, settings, out
        self._own_prompt = own_prompt

    def score(self, test: str) -> Outcomes:
        """Play what the folder does not hold yet of one of `TESTS`."""
        if test in bfcl.CATEGORIES:
            return self._on_bfcl(test, self._settings.bfcl_share)
        exam, difficulties = _PLAYED[test]
        if not (self._out / exam / layout.SUMMARY).exists():
            with progress(f"{self._name}: {exam}") as tick:
                self._play(_EXAMS[exam], self._out / exam, tick)
        records = read_episodes(self._out / exam / layout.EPISODES)
        return {str(each.key): bool(each.success) for each in records if each.key.difficulty in difficulties}

    def on_all_of_bfcl(self) -> dict[str, Outcomes]:
        return {category: self._on_bfcl(category, 1) for category in bfcl.CATEGORIES}

    def _on_bfcl(self, category: str, share: float) -> Outcomes:
        with progress(f"{self._name}: {category}") as tick:
            path = self._out / f"{category}.jsonl"
            return bfcl.score(self._policy(_ITEMS_AT_ONCE), category, share, path, tick)

    def _play(self, exam: _Exam, out: Path, tick: Tick) -> None:
        settings = self._settings
        env = suite(settings.domain_names(held_out=True), max_tools=exam.max_tools)
        rows: list[Row] = []
        for number, (difficulty, share) in enumerate(zip(_DIFFICULTIES, exam.shares, strict=True)):
            size, seed = math.ceil(settings.episodes * share), 2 * settings.seed + number
            rows += make_dataset(env, size, difficulty=difficulty, split="test", seed=seed)
        rows.sort(key=itemgetter("environment"))  # Neighbours share the cache of their schemas.
        evaluate(self._policy(_EPISODES_AT_ONCE), env, episodes=rows, out=out, resume=True, progress=tick)

    def _policy(self, batch_size: int) -> HFPolicy:
        model, tokenizer = self._loaded
        options: dict[str, Any] = _PLAY | {"name": self._name, "batch_size": batch_size}
        if self._own_prompt:
            return OwnPromptPolicy(model, self._own_prompt, **options)
        return HFPolicy(model, tokenizer, **options)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        model, tokenizer = load_model(
            self._source, dtype=compute_dtype(self._settings.recipe("imitation", {}))
        )
        return model.merge_and_unload() if isinstance(model, PeftModel) else model, tokenizer
