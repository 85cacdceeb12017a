"""Domains and sets of them, in the commands."""

import io
import json
import sys
from collections import Counter

import pytest

from orgos_env.domains import json_schema, list_domains
from tests.support.own_domains import write_shop, write_tides
from tests.support.replay import lines
from tool_envs.cli import main
from tool_envs.tools import simulator_of


@pytest.fixture
def orgos(tmp_path, monkeypatch, capsys):
    """Run a command in an empty folder. Give its status, and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    return lambda command: (main(command.split()), "".join(capsys.readouterr()))


def first_cells(printed):
    """The first column of each table, header included."""
    tables = (block.splitlines() for block in printed.split("\n\n") if "\n---" in block)
    return [[line.partition("  ")[0] for line in table if not line.startswith("---")] for table in tables]


def test_a_new_file_is_a_domain_and_nothing_is_overwritten(orgos, tmp_path):
    assert orgos("new shop.toml")[0] == 0
    assert "shop" in json.loads(orgos("list --env shop.toml --json")[1])
    (tmp_path / "shop.toml").write_text("mine")
    assert orgos("new shop.toml") == (
        2,
        "error: shop.toml exists already, and is left as it is. Choose another name.\n",
    )
    assert orgos("new shop.yaml")[0] == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_check_lists_the_cells_prints_requests_that_play_gives_too_and_audits(orgos, tmp_path):
    write_tides(tmp_path)
    status, printed = orgos("check tides.toml --episodes 2")
    assert status == 0
    assert ["answer", "yes", "yes", "no", "no", "no", "no"] in map(str.split, printed.splitlines())
    assert "No findings on seeds 0 to 1" in printed
    options, request = next(part for part in printed.split("\n\n") if part.startswith("--task")).split("\n")[
        :2
    ]
    assert request.strip() in orgos(f"play --env tides.toml {options}")[1]


def test_check_tries_every_probe_on_one_episode(orgos, tmp_path):
    write_tides(tmp_path)
    status, printed = orgos("check tides.toml --episodes 1")
    assert (status, "No findings on seed 0" in printed, "not tried" in printed) == (0, True, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("does", "dose", "lookups.tide_state"),
        ("{port}", "{prot}", "Did you mean port?"),
        ('"tides"', "tides", "line 3"),
        ("does", '"\\u001b[2J"', "lookups.tide_state"),
    ],
)
def test_a_mistake_in_a_file_gets_one_line_that_names_the_place(orgos, tmp_path, old, new, message):
    write_tides(tmp_path, old, new)
    status, printed = orgos("check tides.toml")
    assert (status, printed.removesuffix("\n").isprintable()) == (2, True)
    assert printed.startswith("error: 'tides.toml'")
    assert message in printed


def test_the_schema_is_printed_as_json(orgos):
    assert json.loads(orgos("schema")[1]) == json_schema()


def test_list_gives_a_line_to_each_domain(orgos):
    *_, training, held_out = first_cells(orgos("list")[1])
    assert training == [f"suite ({len(training) - 1})", *list_domains(held_out=False)]
    assert held_out == [f"held_out ({len(held_out) - 1})", *list_domains(held_out=True)]


def test_the_seed_picks_a_simulator_from_a_set(orgos):
    picked = {
        orgos(f"play --env suite --difficulty direct --seed {seed}")[1].splitlines()[0] for seed in range(4)
    }
    assert len(picked) > 1
    assert picked <= {f"The seed picked {name}." for name in list_domains(held_out=False)}


def test_a_domain_without_medium_plays_by_default_but_not_if_medium_is_asked_for(orgos, tmp_path):
    write_tides(tmp_path)
    for command in ("play --env tides.toml", "eval --env tides.toml --policy reference --episodes 1"):
        assert orgos(command)[0] == 0
        assert orgos(f"{command} --difficulty medium")[0] == 2


def test_a_summary_and_a_comparison_give_the_total_and_then_few_rows_of_each_kind(orgos, tmp_path):
    command = "eval --env hotel --styles 3 --max-tools 6 --task act --task answer --episodes 1"
    command += " --difficulty easy --difficulty direct"
    assert orgos(f"{command} --policy idle --out idle")[0] == 0
    summary = orgos(f"{command} --policy reference --out reference")[1]
    stored = json.loads((tmp_path / "reference" / "summary.json").read_text())
    tagged = Counter(tag for line in lines(tmp_path / "reference") for tag in line["tags"])
    assert stored["mean_score"] == 1
    assert {tag: scores["episodes"] for tag, scores in stored["by_tag"].items()} == tagged != {}
    for printed in (summary, orgos("compare idle reference")[1]):
        total, tasks, difficulties, tags, simulators = first_cells(printed)
        assert (total[1:], tasks[1:], difficulties[1:]) == (["all"], ["act", "answer"], ["direct", "easy"])
        assert set(tags[1:]) <= set(stored["by_tag"])
        assert (simulators[0].partition(" first ")[2], len(simulators)) == (
            f"(10 of {len(stored['by_simulator'])})",
            11,
        )


def test_an_edited_domain_is_neither_resumed_nor_compared_nor_pooled_with_its_old_self(orgos, tmp_path):
    command = "eval --env tides.toml --policy idle --episodes 2 --out"
    write_tides(tmp_path)
    orgos(f"{command} old")
    write_tides(tmp_path, "format", "# A comment changes nothing.\nformat")
    assert orgos(f"{command} old --resume")[0] == 0
    write_tides(tmp_path, "turning", "slack")
    for _ in range(2):
        assert "another simulator named tides" in orgos(f"{command} old --resume")[1]
        (tmp_path / "old" / "settings.json").unlink(missing_ok=True)
    orgos(f"{command} new")
    assert "tides was edited" in orgos("compare old new")[1]
    (tmp_path / "both.jsonl").write_text(
        "".join(path.read_text() for path in tmp_path.glob("*/episodes.jsonl"))
    )
    printed = orgos("report both.jsonl --out report")[1]
    assert all(f"tides {lines(tmp_path / name)[0]['digest']}" in printed for name in ("old", "new"))


def test_an_audit_on_two_cores_gives_the_same_table(orgos, tmp_path):
    write_tides(tmp_path)
    write_shop(tmp_path)
    command = "audit --env tides.toml --env shop.toml --task answer --difficulty easy --episodes 2 --verbose"
    status, printed = orgos(command)
    assert (status, printed.split()[:3]) == (0, ["probe", "tides", "bike_shop"])
    assert printed.partition("probe")[2] in orgos(f"{command} --jobs 2")[1]


@pytest.mark.parametrize(
    ("file", "name"), [("My Café.toml", "My_Cafe"), ("hotel.toml", "my_hotel"), ("2026.toml", "my_2026")]
)
def test_a_new_domain_is_named_after_its_file_and_never_as_a_built_in_one(tmp_path, file, name):
    assert main(["new", str(tmp_path / file)]) == 0
    assert simulator_of(tmp_path / file).name == name
