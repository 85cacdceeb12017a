import codecs

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tool_envs.errors import UsageError
from tool_envs.training import Recipe, load_recipe

CLEAN = """\
format: 1
env: orgos
tasks: [bug_fix, onboarding]
model: some/model
lora: {r: 16}
curriculum:
  - {share: 0.3, difficulty: easy}
  - {share: 0.7, difficulty: {medium: 0.6, hard: 0.4}}
warm_start: {episodes: 200}
grpo:
  learning_rate: 5.0e-6
eval: {episodes: 50}
"""


@pytest.fixture
def read(tmp_path):
    def read(content, overrides=None):
        path = tmp_path / "recipe.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_recipe(path, overrides)

    return read


SAVED = {
    "byte-order mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n  \n"),
    "no last line end": CLEAN.rstrip(),
    "quoted numbers": CLEAN.replace("200", '"200"')
    .replace("0.3", "'0.3'")
    .replace("format: 1", 'format: "1"'),
    "bare exponent": CLEAN.replace("5.0e-6", "5e-6"),
    "document markers": f"---\n{CLEAN}...\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_recipe_reads_the_same_however_it_was_saved(read, content):
    recipe = read(content)
    assert recipe == read(CLEAN)
    assert recipe.grpo["learning_rate"] == 5e-6


def test_no_stays_a_word_for_trl_and_is_false_for_a_switch(read):
    recipe = read("model: m\nload_in_4bit: no\ngrpo: {save_strategy: no, bf16: false}")
    assert recipe.load_in_4bit is False
    assert recipe.grpo == {"save_strategy": "no", "bf16": False}


def test_null_skips_the_warm_start_and_an_empty_one_takes_the_defaults(read):
    assert read("model: m\nwarm_start: null").warm_start is None
    assert read("model: m\nwarm_start: {}").warm_start.episodes == 200


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "modle: x", "unknown key 'modle'. Did you mean model?"),
        (
            CLEAN.replace("{episodes: 50}", "{episode: 50}"),
            "in eval, unknown key 'episode'. Did you mean episodes?",
        ),
        (CLEAN.replace("share: 0.7", "shares: 0.7"), "in curriculum.1, unknown key 'shares'"),
        (CLEAN + "model: other", 'line 13: not valid YAML (found duplicate key "model"'),
        (CLEAN.replace("  learning", "\tlearning"), "line 11: not valid YAML"),
        (CLEAN.replace("\n", "\t\n"), "line 1: not valid YAML (found character '\\t'"),
        (CLEAN.replace("  learning", "\xa0 learning"), "line 11: there is a no-break space"),
        (CLEAN.replace(" ", "\xa0"), "line 1: there is a no-break space"),
        ("model: m\nlora: {r:\xa016}", "line 2: there is a no-break space"),
        (CLEAN[:-3], "line 12: not valid YAML"),
        (CLEAN.replace("onboarding]", "onboarding"), "from line 3"),
        (CLEAN.replace("model: some/model\n", ""), "the key model is missing"),
        (CLEAN.replace("200", "many"), "warm_start.episodes is 'many'"),
        (CLEAN.replace("200", "true"), "warm_start.episodes is True"),
        (CLEAN.replace("0.3", "-1"), "curriculum.0.share is -1"),
        (CLEAN.replace("format: 1", "format: 2") + "new_key: 1", "Upgrade orgos-env"),
        (CLEAN.replace("{episodes: 50}", "50"), "eval is 50. It should be a mapping"),
        ("model: m\nload_in_4bit: true", "4-bit weights cannot be trained"),
        ("model: m\nbackend: unsloth", "the unsloth backend needs"),
        ("model: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ('model: "\\U99999999"', "not valid YAML"),
        ("model: !!timestamp x", "not valid YAML"),
        ('model: !!int ""', "not valid YAML"),
        ("model: !!bool ding", "not valid YAML"),
        (f'model: m\nformat: "{"9" * 5000}"', "Upgrade orgos-env"),
        ("", "a recipe is a mapping"),
        ("[" * 5000, "not valid YAML"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_gets_one_line_that_names_the_file_and_the_cause(read, content, message):
    with pytest.raises(UsageError) as caught:
        read(content)
    assert message in str(caught.value)
    assert "recipe.yaml" in str(caught.value)
    assert "\n" not in str(caught.value)


def test_overrides_reach_into_sections_and_leave_their_neighbours(read):
    recipe = read(CLEAN, {"grpo.beta": 0.1, "warm_start.sft.max_steps": 3, "lora": None})
    assert recipe.grpo == {"learning_rate": 5e-6, "beta": 0.1}
    assert (recipe.warm_start.episodes, recipe.warm_start.sft) == (200, {"max_steps": 3})
    assert recipe.lora is None
    with pytest.raises(UsageError, match=r"Cannot set model\.size"):
        read(CLEAN, {"model.size": 1})


def test_the_default_recipes_task_and_limit_on_calls_give_way_to_other_episodes():
    def fitted(overrides):
        recipe = load_recipe(overrides=overrides)
        return recipe.tasks, recipe.grpo["max_tool_calling_iterations"]

    assert fitted({"env": "orgos", "seed": 1}) == (["ticket_triage"], 5)
    assert fitted({"env": "workload"}) == (None, None)
    assert fitted({"tasks": ["bug_fix"]}) == (["bug_fix"], None)
    assert fitted({"tasks": ["bug_fix"], "grpo.max_tool_calling_iterations": 30}) == (["bug_fix"], 30)


def test_a_saved_recipe_reads_back_unchanged(read):
    recipe = read(CLEAN, {"grpo.run_name": "1e3", "grpo.save_strategy": "no", "grpo.beta": 1e-7})
    assert read(recipe.to_yaml()) == recipe


def test_changes_are_named_by_their_dotted_keys(read):
    changed = read(CLEAN, {"grpo.learning_rate": 0.1, "grpo.beta": 0.5})
    assert changed.changes_from(read(CLEAN)) == [
        "grpo.learning_rate was 5e-06 and is now 0.1",
        "grpo.beta was unset and is now 0.5",
    ]
    assert read(CLEAN, {"grpo.learning_rate": "5e-6"}).changes_from(read(CLEAN)) == []
    assert read(CLEAN, {"grpo.bf16": "y"}).changes_from(read(CLEAN, {"grpo.bf16": True})) == []


def test_any_edit_gives_a_recipe_or_a_usage_error(read):
    @settings(derandomize=True, max_examples=200, deadline=None, database=None)
    @given(
        st.integers(0, len(CLEAN)), st.integers(0, 12), st.text("{}[]:,-&*!|>?<'\"#%\n\t 1e.\0é", max_size=6)
    )
    def check(start, length, insert):
        try:
            outcome = read(CLEAN[:start] + insert + CLEAN[start + length :])
        except UsageError as error:
            outcome = str(error)
        assert isinstance(outcome, Recipe) or "recipe.yaml" in outcome

    check()


@pytest.mark.parametrize("key", ["lora", "warm_start"])
@pytest.mark.parametrize("form", ["model: m\n{}:\n", "{}:  # r: 16\nmodel: m", "{{model: m, {}: }}"])
def test_a_section_with_nothing_in_it_is_ambiguous_unless_an_override_settles_it(read, key, form):
    with pytest.raises(UsageError, match=f"{key} has no value, which is ambiguous. Write `{key}: {{}}`"):
        read(form.format(key))
    assert getattr(read(form.format(key), {key: {}}), key) is not None
    for off in ("null", "~"):
        assert getattr(read(f"model: m\n{key}: {off}"), key) is None


def test_a_leading_zero_makes_no_octal_number(read):
    recipe = read("model: m\nseed: 010\neval: {episodes: 09}")
    assert (recipe.seed, recipe.eval.episodes) == (10, 9)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_recipe_in_another_encoding_is_refused(read, encoding):
    with pytest.raises(UsageError, match="line 1: this is not UTF-8"):
        read("model: Größe\n".encode(encoding))


def test_anchors_and_separators_keep_their_meaning(read):
    recipe = read(
        "model: 'a:{b'\nlora: {target_modules: [q_proj]}\ngrpo: &shared {max_steps: 1_000, seed: 1}\n"
        "warm_start: {sft: {<<: *shared, seed: 0x10}}"
    )
    assert (recipe.model, recipe.lora) == ("a:{b", {"target_modules": ["q_proj"]})
    assert recipe.warm_start.sft == {"max_steps": 1000, "seed": 16}


def test_a_saved_recipe_means_the_same_to_pyyaml(read):
    recipe = read(CLEAN, {"grpo.save_strategy": "no", "grpo.beta": 1e-7, "grpo.run_name": "010"})
    assert yaml.safe_load(recipe.to_yaml()) == recipe.model_dump()
    assert recipe.to_yaml().startswith("format: 1\nenv:\n")


@pytest.mark.parametrize(
    ("words", "meaning"), [("true y Y yes on t 1 1.0 'True'", True), ("false n no off 0 null maybe", False)]
)
def test_every_spelling_of_a_switch_is_understood_before_trl_loads(read, words, meaning):
    for word in words.split():
        assert read(f"model: m\ngrpo: {{use_vllm: {word}}}").uses_vllm is meaning, word


def test_a_template_gets_a_switch_for_thinking_in_any_spelling(read):
    def options(given):
        return read(f"model: m\nchat_template_kwargs: {given}").chat_template_kwargs

    assert options("") == {}
    assert options("{enable_thinking: no}") == {"enable_thinking": False}
    assert options("{enable_thinking: yes, style: no}") == {"enable_thinking": True, "style": "no"}


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "mine.yaml").write_text("model: ~/model")
    assert load_recipe("~/mine.yaml").model == str(tmp_path / "model")
