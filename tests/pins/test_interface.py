"""What a release offered is still there. Additions and annotations are free."""

import inspect
import re
from pathlib import Path

import pytest

import orgos_env
import tool_envs
from orgos_env.enterprise import zendesk
from scripts.pins import interface
from scripts.pins.signatures import refused_calls
from tool_envs.cli.play import play

PINNED = interface.read()


def change_parameters(monkeypatch, function, change):
    signature = inspect.signature(function)
    changed = signature.replace(parameters=change(signature.parameters.values()))
    monkeypatch.setattr(function, "__signature__", changed, raising=False)


def test_the_released_interface_is_whole():
    assert interface.breaks(PINNED) == []


def test_it_holds_every_import_that_the_released_docs_teach():
    taught = {
        f"{module}.{name}"
        for program in Path(__file__).parent.glob("programs/**/*.py")
        for module, names in re.findall(
            r"from ((?:orgos_env|tool_envs)\S*) import (\([^)]*|.*)", program.read_text()
        )
        for name in re.findall(r"\w+", names)
    }
    assert "tool_envs.models.load_model" in taught
    # The adapter for verl can be imported only beside verl: tests/frameworks checks it.
    assert taught - PINNED["names"].keys() == {"tool_envs.adapters.verl_loop.make_rows"}


def test_removing_a_name_is_a_break(monkeypatch):
    monkeypatch.delattr(orgos_env, "reference_actions")
    monkeypatch.delattr(orgos_env.Grade, "harm")
    assert interface.breaks(PINNED) == [
        "orgos_env.Grade.harm is gone.",
        "orgos_env.reference_actions is gone.",
    ]


def test_removing_an_argument_or_a_flag_is_a_break(monkeypatch):
    for function in (tool_envs.make_dataset, play):
        change_parameters(monkeypatch, function, lambda all_: [each for each in all_ if each.name != "split"])
    assert interface.breaks(PINNED) == [
        "tool_envs.make_dataset no longer takes split as it did.",
        "orgos play --split is gone.",
    ]


def test_removing_a_choice_is_a_break(monkeypatch):
    monkeypatch.setattr(zendesk.ListTickets, "choices", {"state": zendesk.ListTickets.choices["state"][1:]})
    assert "orgos_env.enterprise.zendesk.ListTickets.state has lost new." in interface.breaks(PINNED)


def test_changing_annotations_and_adding_names_is_no_break(monkeypatch):
    change_parameters(
        monkeypatch, tool_envs.make_dataset, lambda all_: [each.replace(annotation=bytes) for each in all_]
    )
    monkeypatch.setattr(tool_envs, "novelty", object(), raising=False)
    monkeypatch.setattr(tool_envs, "__all__", [*tool_envs.__all__, "novelty"])
    assert interface.breaks(PINNED) == []


@pytest.mark.parametrize(
    ("now", "problem"),
    [
        ("(a, b=1, more=0, *, c=..., d=0)", None),
        ("(a=0, b=1, c=5)", None),
        ("(a, plainer=1, *, b=1, c=...)", None),
        ("(a, plainer=1, *, c=...)", "no longer takes b"),
        ("(a, *, b=1, c=...)", "no longer takes b"),
        ("(a, /, b=1, *, c=...)", "no longer takes a"),
        ("(a, more=1, b=1, *, c=...)", "has moved b"),
        ("(a, b=2, *, c=...)", "default of b"),
        ("(a, b=1, *, c)", "default of c"),
        ("(a, b=1, *, c=..., d)", "new argument, d"),
    ],
)
def test_a_signature_may_change_only_so_that_every_old_call_means_the_same(now, problem):
    found = " ".join(refused_calls("(a, b=1, *, c=...)", now))
    assert problem in found if problem else not found
