import doctest
import importlib
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import orgos_env
import tool_envs
from scripts import write_docs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MOST_WORDS = 22_000
OWN_ENVIRONMENTS = ("verifiers_taskset", "verl_loop")  # `make test-adapters` imports these.
BLOCK = re.compile(r"(<!-- not run: .+ -->\n)?^```python\n((?:.*\n)*?)```", re.MULTILINE)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path):
    for _, code in blocks(page):
        compile(code, page.name, "exec")
    script = tmp_path / "page.py"
    script.write_text("\n".join(code for excuse, code in blocks(page) if not excuse), encoding="utf-8")
    ran = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_manual_is_short():
    unwritten = re.compile(r"<!-- generated.*?<!-- end generated -->|```.*?```", re.DOTALL)
    words = {page.name: len(unwritten.sub("", page.read_text(encoding="utf-8")).split()) for page in PAGES}
    assert sum(words.values()) <= MOST_WORDS, words


def test_the_generated_parts_are_up_to_date():
    for page, text in write_docs.pages().items():
        assert page.read_text(encoding="utf-8") == text, "Run scripts/write_docs.py."


def test_the_examples_in_docstrings_run():
    attempted = 0
    for package in (orgos_env, tool_envs):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(("__main__", *OWN_ENVIRONMENTS)):
                outcome = doctest.testmod(importlib.import_module(module.name))
                assert not outcome.failed, module.name
                attempted += outcome.attempted
    assert attempted
