"""A domain file works in any script and with any names, or the message names the key and the cause."""

import re

import pytest

from orgos_env.core.english import plural, singular
from orgos_env.domains import DomainError, domain_env, starter
from tests.support.domains import solved, started

SHOP = starter("shop")


@pytest.fixture
def edited(tmp_path):
    """Load the starter, with each text replaced by the next."""

    def load(*texts, naming="camel"):
        text = f'{SHOP}\n[style]\nnaming = "{naming}"\n'
        for old, new in zip(texts[::2], texts[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (path := tmp_path / "shop.toml").write_text(text, encoding="utf-8")
        return domain_env(path)

    return load


def played(env, seeds=12):
    """All that the reference is shown in some episodes, each of which it must solve."""
    episodes = [solved(started(env, "act", "easy", seed)) for seed in range(seeds)]
    assert {episode.grade().score for episode in episodes} == {1}
    return " ".join(
        episode.state.briefing + "".join(step.message for step in episode.trace) for episode in episodes
    )


def nouns_of_tools(env):
    return {re.sub("^(list|search|find|get|fetch|read)_?", "", name) for name in env.simulator.catalog}


@pytest.mark.parametrize("value", ["große Inspektion", "全面保养", "می\u200cشود"])
def test_the_agent_reads_values_as_their_characters(edited, value):
    env = edited("full service", value, '"ready"', f'"{value}"')
    shown = played(env)
    assert f'"{value}"' in shown
    assert "\\u" not in shown
    episode = started(env, "act", "easy", 0)
    episode.call("bookRepair", {"job": "?"})
    assert value in episode.trace[-1].message


def test_an_accent_is_one_character_however_the_file_was_saved(edited):
    assert "révision" in edited("gears", "re\u0301vision").simulator.catalog["bookRepair"].choices["job"]


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("order", "orders"),
        ("child", "children"),
        ("sales person", "sales people"),
        ("shelf", "shelves"),
        ("status", "statuses"),
        ("analysis", "analyses"),
        ("specimen", "specimens"),
        ("lens", "lenses"),
        ("series", "series"),
        ("bill of lading", "bills of lading"),
        ("SKU", "SKUs"),
        ("顧客", "顧客"),
    ],
)
def test_a_noun_has_one_singular_and_one_plural_whichever_is_given(one, many):
    assert (singular(one), singular(many), plural(one), plural(many)) == (one, one, many, many)


@pytest.mark.parametrize(
    ("table", "nouns", "key"),
    [
        ("orders", {"Orders", "Order"}, "orderId"),
        ("child", {"Children", "Child"}, "childId"),
        ("work_orders", {"WorkOrders", "WorkOrder"}, "workOrderId"),
        ("workOrders", {"WorkOrders", "WorkOrder"}, "workOrderId"),
    ],
)
def test_a_table_may_be_named_in_the_singular_or_the_plural(edited, table, nouns, key):
    env = edited("tables.repair", f"tables.{table}", '"repair"', f'"{table}"')
    assert nouns <= nouns_of_tools(env)
    assert key in env.simulator.catalog["markReady"].model_fields


@pytest.mark.parametrize(
    ("words", "noun"),
    [
        ("Reparaturaufträge", "Reparaturauftrage"),
        ("修理", "Repairs"),
        ("تعمیر\u200cشدگی", "Repairs"),
        ("🚲", "Repairs"),
    ],
)
def test_a_tool_is_named_in_latin_letters_or_else_by_the_tables_key(edited, words, noun):
    assert noun in nouns_of_tools(edited('prefix = "R"', f'prefix = "R"\nplural = "{words}"'))


@pytest.mark.parametrize(("app", "spelled"), [("büro", "buro"), ("Склад", "sklad"), ("仓库", "cangku")])
def test_an_app_is_transliterated(edited, app, spelled):
    assert f"{spelled}_mark_ready" in edited("workshop", app, naming="app_verb_noun").simulator.catalog


@pytest.mark.parametrize("name", ["self", "record", "id", "class", "model_config", "count"])
def test_a_field_may_have_a_name_that_python_uses(edited, name):
    # A keyword cannot stand in an expression, so the expressions leave the field out.
    unused = (
        " and price < it.price",
        "",
        "it.price > draw(100, 200)",
        "due < draw(3, 9)",
        "sum(price)",
        "count()",
    )
    env = edited(*unused, "\nprice =", f"\n{name} =", "{price}", f"{{{name}}}", '"price"', f'"{name}"')
    episodes = [solved(started(env, "act", "direct", seed)) for seed in range(12)]
    assert {episode.grade().score for episode in episodes} == {1}
    assert "repriceRepair" in {step.action.operation for episode in episodes for step in episode.trace}


@pytest.mark.parametrize("says", ["price {net}", "price [net]", "price }"])
def test_brackets_in_a_fields_name_are_said_as_they_are(edited, says):
    env = edited("range = [15, 240]", f'range = [15, 240], says = "{says}"')
    assert f"the {says} of" in played(env, seeds=40)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["brakes", "gears", "wheels", "full service"]', "[1, 2, 3]", r"job\.of\.0: Give text in quotes"),
        ('["brakes", "gears", "wheels", "full service"]', '"brakes, gears"', r"job\.of: Give a list"),
        ('"gears"', '"ge\\u0007ars"', r"job\.of\.1: It has the control character U\+0007"),
        ("\ndue =", '\n"fällig" =', r"fields\.fällig: A name has only the letters A to Z"),
        ("\ndue =", "\nit =", r"fields\.it: In `says`, \{it\} stands for the record"),
        ('{ status = "ready" }', "{ price = -5 }", r"mark_ready\.sets\.price: It cannot be negative"),
        ('takes = ["price"]', 'takes = "price"', r"reprice_repair\.takes: Give a list"),
        ("rows = 50", 'rows = "50"', r"repair\.rows: Give a whole number"),
        ('"counter"', "\u201ccounter\u201d", "not valid TOML.*The line is 'app = \u201ccounter"),
    ],
)
def test_a_mistake_is_named_with_its_key_and_its_cause(edited, old, new, message):
    with pytest.raises(DomainError, match=message):
        edited(old, new)
