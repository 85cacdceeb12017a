import ast
import re
from pathlib import Path

from orgos_env.core import Draw
from orgos_env.domains import grammar
from orgos_env.domains.difficulty import PARTS
from orgos_env.domains.voice.messages import message
from orgos_env.domains.voice.speech import COLLEAGUE, Speech
from tests.support.domains import started


def is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def strings(node):
    """All but docstrings and the messages of a programmer's errors."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not isinstance(node, ast.Raise) and not is_docstring(node):
        for child in ast.iter_child_nodes(node):
            yield from strings(child)


def english(source):
    return [text for text in strings(ast.parse(source)) if re.search(r"[a-z] (?!\|)|(?<!\|) [a-z]", text)]


def test_the_grammar_has_no_english_but_the_names_of_its_parts():
    assert english('"""A docstring."""\nx = f"the {y}"\nz = "a b"\nraise TypeError("No good.")') == [
        "the ",
        "a b",
    ]
    files = Path(grammar.__file__).parent.rglob("*.py")
    assert {text for file in files for text in english(file.read_text(encoding="utf-8"))} <= PARTS.keys()


def test_another_voice_is_other_wordings_for_the_same_program():
    plan = started("hotel", "act", "direct", seed=3).state._plan
    (turn,) = plan.scene.program.turns
    curt = {**COLLEAGUE, "order": ["Just {}, will you."] * len(COLLEAGUE["order"])}
    usual, other = (
        message(Speech(plan.scene, plan.today, Draw(0), voice), turn) for voice in (COLLEAGUE, curt)
    )
    order = re.search(r"Just (.+), will you\.", other)[1]
    assert order in usual
    assert "will you" not in usual
