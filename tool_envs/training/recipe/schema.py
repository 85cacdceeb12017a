"""The keys of a recipe, with their types and defaults."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.records import FORMAT
from tool_envs.records.benchmark import Benchmark
from tool_envs.records.formats import Versioned
from tool_envs.training.recipe.text import to_yaml
from tool_envs.training.recipe.values import (
    Location,
    Mix,
    Names,
    Options,
    PositiveCount,
    Share,
    TemplateOptions,
    Weight,
    changes,
    check_keys,
    switch,
)

TINY = "tiny"
_EPISODES = 200


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            check_keys(data, cls.model_fields)
        return data


class Stage(_Section):
    """A part of the curriculum. `share` is of the GRPO steps, and of the demonstrations."""

    share: Weight = 1
    difficulty: Mix


class WarmStart(_Section):
    """Imitation before GRPO: of the reference solution, or of the demonstrations in a file.

    Attributes:
        file: Demonstrations to learn in place of the reference solution's.
        episodes: Demonstrations, each seen once. Beside `file` or `tokens`, the default is no limit.
        tokens: Take demonstrations up to this many tokens, prompts included.
        tools: Show the tools that a demonstration needs, and up to this many others.
        no_tool_share: The share of requests that no tool shown can serve, which are answered in words.
        requests: Learn up to this many demonstrations as one bundle, which reads their schemas once.
        first_reply_share: The share of bundles that teach only the first reply to each request.
        recovery_share: The share of a chat's turns that open with a wrong call, which is refused and not learned.
        careless: The share of episodes in which the demonstrator makes the task's typical mistake.
        stop_at_loss: Stop once the loss on 128 further demonstrations is this low, every `sft.eval_steps` (25).
        decision_weight: How many times the token counts at which a reply becomes a call or words.
        wording_weight: How many times the further tokens of a reply in words count.
        strength: Scale the adapter by this once it is trained. Below 1, the model keeps more of its own habits.
        sft: Arguments of `SFTConfig`.
    """

    file: Location | None = None
    episodes: PositiveCount | None = _EPISODES
    tokens: PositiveCount | None = None
    tools: Annotated[int, Field(ge=0)] | None = None
    no_tool_share: Share = 0
    requests: PositiveCount = 1
    first_reply_share: Share = 0
    recovery_share: Share = 0
    careless: Share = 0
    stop_at_loss: Weight | None = None
    decision_weight: Weight = 1
    wording_weight: Weight = 1
    strength: Annotated[float, Field(gt=0, le=1)] = 1
    sft: Options = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, data: Any) -> Any:
        data = {"file": data} if isinstance(data, str) and "." in data else data
        if not isinstance(data, dict):
            return data
        # Stored recipes have `always_close`. Every reference now closes its request.
        data = {key: value for key, value in data.items() if key != "always_close"}
        return {"episodes": None} | data if data.get("file") or data.get("tokens") else data

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if not (self.episodes or self.file or self.tokens):
            raise ValueError("episodes may be null only beside file or tokens")
        if self.file and (self.careless or self.varies or self.recovery_share):
            raise ValueError("a file is taken as it is. Drop careless, tools, requests and the shares")
        if self.first_reply_share and self.requests == 1:
            raise ValueError("first_reply_share shapes bundles. Set requests to 2 or more")
        if self.careless and self.varies:
            raise ValueError("careless cannot be combined with tools, no_tool_share or requests")
        return self

    @property
    def varies(self) -> bool:
        """Whether the demonstrations are those of `orgos data demos`."""
        return self.tools is not None or self.no_tool_share > 0 or self.requests > 1


class Evaluation(_Section):
    """The held-out evaluations. They generate with transformers, also when GRPO uses vLLM.

    Attributes:
        env: The simulators to evaluate on, such as `held_out`. By default, those of training.
        episodes: Episodes for each task of each simulator.
        total: Episodes in all, in place of `episodes`. The suite has hundreds of tasks.
        trials: Samples of each episode.
        every: Also evaluate every so many GRPO steps.
        difficulty: A name or a mix. By default, the last stage's.
        temperature: 0 takes the likeliest token.
        batch_size: Episodes at once.
        benchmark: `bfcl` also scores that benchmark's development half, before and after training.
        benchmark_share: Of each of its categories.
    """

    env: Names | None = None
    episodes: PositiveCount = 50
    total: PositiveCount | None = None
    trials: PositiveCount = 1
    every: PositiveCount | None = None
    difficulty: Mix | None = None
    temperature: Annotated[float, Field(ge=0)] = 1
    batch_size: PositiveCount = 16
    benchmark: Benchmark | None = None
    benchmark_share: Annotated[float, Field(gt=0, le=1)] = 1


class Recipe(Versioned, _Section):
    """Everything that decides a run.

    Attributes:
        format: The version of the recipe's format.
        env: A simulator as `--env` names it, by default `orgos`. Or a list, or a mix such as `{suite: 4, orgos: 1}`.
        styles: Take each domain in this many styles of API.
        max_tools: Split each domain into parts with this many tools.
        chat: Take the domains' conversations, by default the `suite`'s. GRPO learns one turn at a time.
        tasks: By default, all. In a mix, a simulator that has none of these plays all of its own.
        tools: `all`, those that the `tasks` need, or a list. A domain needs no handbook in a run at `direct`.
        reward: What GRPO is paid. `score` is the default reward, and the others are `success` and `harm_averse`.
        system_prompt: In place of the simulator's, in every phase. `""` leaves it out.
        allow: Any of `test`, `transfer` and `held_out`, on which a run otherwise refuses to train.
        model: Required. A hub name, a folder, a LoRA adapter's folder (that adapter trains on), or `tiny`.
        backend: Or `unsloth`, which needs `lora`.
        load_in_4bit: NF4 through bitsandbytes. It needs `lora`.
        cpu_bf16: Use bf16 on a CPU that has AVX-512 BF16. Other CPUs stay in fp32.
        lora: Arguments of `LoraConfig`, or of Unsloth's `get_peft_model`. Without it, all weights are trained.
        chat_template_kwargs: For the chat template in every phase, and saved with the model. Thinking is off.
        max_turn_tokens: The longest reply, which is saved with the model. By default its own cap, or 512.
        seed: Decides the initial weights, the training episodes and the `test` episodes.
        dataset: A file of rows, which GRPO plays in place of the curriculum's episodes.
        dataset_size: Distinct episodes for GRPO. By default none repeats.
        curriculum: Stages in order, each with a `difficulty` and its `share` of the training. By default `medium`.
        adaptive: GRPO chooses each task's difficulty by the model's results.
        warm_start: `{}` takes the defaults below, and a path stands for `{file: PATH}`. Without it, there is none.
        grpo: Arguments of `GRPOConfig`. `max_steps` is 200, and 0 ends the run after the warm start.
        eval: How each stage is evaluated.
    """

    format: Annotated[int, Field(ge=1, le=FORMAT)] = FORMAT
    env: Mix = Field(default_factory=lambda: {"orgos": 1.0})
    styles: PositiveCount = 1
    max_tools: PositiveCount | None = None
    chat: bool = False
    tasks: Names | None = None
    tools: Annotated[Literal["all", "tasks"] | Names, Field(union_mode="left_to_right")] = "tasks"
    reward: Literal["score", "success", "harm_averse"] = "score"
    system_prompt: str | None = None
    allow: Names | None = None
    model: Location
    backend: Literal["transformers", "unsloth"] = "transformers"
    load_in_4bit: bool = False
    cpu_bf16: bool = False
    lora: dict[str, Any] | None = None
    chat_template_kwargs: TemplateOptions = Field(default_factory=dict)
    max_turn_tokens: PositiveCount | None = None
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    dataset: Location | None = None
    dataset_size: PositiveCount | None = None
    curriculum: Annotated[list[Stage], Field(min_length=1)] = Field(
        default_factory=lambda: [Stage(difficulty={DEFAULT_DIFFICULTY: 1})]
    )
    adaptive: bool = False
    warm_start: WarmStart | None = None
    grpo: Options = Field(default_factory=dict)
    eval: Evaluation = Field(default_factory=Evaluation)

    @model_validator(mode="before")
    @classmethod
    def _chat_on_the_suite(cls, data: Any) -> Any:
        return (
            {"env": "suite"} | data if isinstance(data, dict) and switch(data.get("chat")) is True else data
        )

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if self.lora is None and self.load_in_4bit:
            raise ValueError("4-bit weights cannot be trained. Add lora: {r: 16}, or drop load_in_4bit")
        if self.lora is None and self.warm_start and self.warm_start.strength < 1:
            raise ValueError("warm_start.strength scales an adapter. Add lora: {r: 16}, or set it to 1")
        if self.backend == "unsloth" and (self.lora is None or self.model == TINY):
            raise ValueError("the unsloth backend needs a pretrained model, and lora: {r: 16} or the like")
        if self.eval.benchmark and self.model == TINY:
            raise ValueError(
                "the tiny model sees no schemas, so it cannot take a benchmark. Drop eval.benchmark"
            )
        if self.dataset and (self.adaptive or self.dataset_size):
            raise ValueError("dataset fixes GRPO's episodes. Drop adaptive and dataset_size, or dataset")
        if self.skips_grpo and not self.warm_start:
            raise ValueError("with grpo.max_steps: 0 and no warm_start, there is nothing to train")
        return self

    @property
    def skips_grpo(self) -> bool:
        return str(self.grpo.get("max_steps")) == "0"

    @property
    def files(self) -> list[str]:
        """The files of data that it names."""
        return [path for path in (self.dataset, self.warm_start and self.warm_start.file) if path]

    @property
    def uses_vllm(self) -> bool:
        return switch(self.grpo.get("use_vllm")) is True

    def to_yaml(self) -> str:
        """The recipe with every default spelled out."""
        return to_yaml(self.model_dump())

    def changes_from(self, earlier: "Recipe") -> list[str]:
        """Each key that differs, with both its values. `allow` changes nothing that is learned."""
        return list(changes(earlier.model_dump(exclude={"allow"}), self.model_dump(exclude={"allow"})))
