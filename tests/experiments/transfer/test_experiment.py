"""A few steps of every part, with a random model."""

import gc

import pytest
from transformers import AutoConfig, GenerationConfig

from experiments.transfer import arms, experiment
from experiments.transfer.settings import Settings
from orgos_env.domains import list_domains
from tests.support.families import save
from tests.support.training import logged
from tool_envs.errors import UsageError
from tool_envs.training import load_recipe


def test_the_arms_differ_only_in_their_simulators():
    orgos, *domains = arms.imitation_recipes(Settings()).values()
    assert [len(recipe.env) for recipe in domains[:2]] == [1, 10]
    assert set(domains[2].env) == set(list_domains(held_out=False))
    for recipe in (orgos, *domains):
        assert (recipe.warm_start, recipe.lora, recipe.model) == (orgos.warm_start, orgos.lora, orgos.model)


def test_the_longer_arm_differs_from_that_of_all_domains_only_in_its_tokens():
    *_, whole = arms.imitation_recipes(Settings()).values()
    (change,) = arms.longer_recipe(Settings()).changes_from(whole)
    assert "warm_start.tokens" in change


def test_the_control_gets_the_tokens_that_imitation_learns_in_grpos_time(tmp_path):
    recipe = arms.control_recipe(Settings(), arms.Arm(tmp_path, 1000, 10.0), arms.Arm(tmp_path, None, 25.0))
    assert (recipe.warm_start.tokens, recipe.model, recipe.skips_grpo) == (2500, str(tmp_path), True)


@pytest.mark.usefixtures("made_up_items")
def test_a_stopped_experiment_goes_on_to_its_table_its_figure_and_its_model(tmp_path, monkeypatch):
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
    monkeypatch.setattr(gc, "collect", lambda: 0)
    monkeypatch.setattr("tool_envs.training.pipeline.write_report", lambda paths, out: None)
    monkeypatch.setattr("tool_envs.speed.prefixes.SMALL_MODEL", 0)  # As for a real model.
    for module in ("budget", "episodes", "lesson"):
        monkeypatch.setattr(f"tool_envs.training.{module}.SAMPLE", 2)
    model, out = save("SmolLM3", tmp_path / "model"), tmp_path / "out"
    AutoConfig.from_pretrained(model, max_position_embeddings=2**15).save_pretrained(model)
    # Half of all tokens end a reply, which keeps a random model brief.
    GenerationConfig(eos_token_id=list(range(450))).save_pretrained(model)
    brief = [
        "eval.total=1",
        "lora.r=2",
        "warm_start.requests=2",
        "grpo.num_generations=2",
        "grpo.gradient_accumulation_steps=2",
    ]
    settings = Settings(
        model=str(model), tokens=1, longer_tokens=1, grpo_steps=1, episodes=1, domains=1, set=brief
    )

    train = arms.train

    def stopping(recipe, folder, **options):
        def echo(line):
            if folder.name == "grpo" and line.startswith("[TRAIN_STEP]"):
                raise KeyboardInterrupt

        return train(recipe, folder, echo=echo, **options)

    with monkeypatch.context() as patch:
        patch.setattr(arms, "train", stopping)
        with pytest.raises(KeyboardInterrupt):
            experiment.run(settings, out)
    with pytest.raises(UsageError, match="begun with episodes 1, not 2"):
        experiment.run(settings.model_copy(update={"episodes": 2}), out)
    text = experiment.run(settings, out)

    assert len(logged(out / "arms" / "orgos", "TRAIN_CONFIG")) == 1
    for arm in ("grpo", "more_imitation"):
        assert load_recipe(out / "arms" / arm / "recipe.yaml").model == str(out / "arms" / "longer" / "model")
    for name in (
        "Untuned",
        "Untuned, own prompt",
        "OrgOS",
        "1 domain",
        "Longer",
        "Longer, on all items",
        "GRPO",
        "More imitation",
    ):
        assert f"\n| {name} | 0 [0, " in text
    assert "\n| GRPO \N{MINUS SIGN} More imitation | +0 [" in text
    assert "BFCL was scored 5 times" in text
    assert "| BFCL multiple (1) |" in text
    assert not (out / "scores" / "grpo" / "simple_python.jsonl").exists()
    assert (out / "results.md").read_text(encoding="utf-8") == text
    assert (out / "results.png").read_bytes().startswith(b"\x89PNG")
    assert (out / "model" / "adapter_model.safetensors").exists()
