"""All that reaches into the `bfcl-eval` package.

Its requirements conflict with ours, so it is installed without them. The parts that we call need none.
"""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import MagicMock

from tool_envs.errors import UsageError
from tool_envs.tools import Schema

VERSION = "2026.3.23"
APART = Path(sys.prefix, "bfcl")
"""Where `make` installs it, so that pip does not warn of its missing requirements at each later install."""

Call = dict[str, Any]
"""A function's name, with its arguments as the value."""

_MODEL = "local"
_UNUSED = (
    "bfcl_eval.constants.eval_config",  # It makes folders beside the package.
    "bfcl_eval.model_handler.parser.java_parser",
    "bfcl_eval.model_handler.parser.js_parser",
    "tenacity",
)


class Bfcl:
    def __init__(self, folder: Path) -> None:
        self.data = folder / "bfcl_eval" / "data"
        with _importing_from(folder):
            self._enums = importlib.import_module("bfcl_eval.constants.enums")
            self._entries = importlib.import_module("bfcl_eval.utils")
            self._handlers = importlib.import_module("bfcl_eval.model_handler.utils")
            self._checker = importlib.import_module("bfcl_eval.eval_checker.ast_eval.ast_checker")

    def schemas(self, entry: dict[str, Any]) -> list[Schema]:
        """An item's functions, as BFCL sends them to a model with OpenAI's tools API."""
        own = entry | {"function": [dict(function) for function in entry["function"]]}
        (hinted,) = self._entries.add_language_specific_hint_to_function_doc([own])
        types, style = self._handlers.GORILLA_TO_OPENAPI, self._enums.ModelStyle.OPENAI_COMPLETIONS
        return list(self._handlers.convert_to_tool(hinted["function"], types, style))

    def holds_call(self, calls: list[Call]) -> bool:
        return not self._entries.is_empty_output(calls)

    def fault(self, functions: list[Any], calls: list[Call], answer: list[Call], category: str) -> str | None:
        """The checker's name for what is wrong with the calls, if anything is."""
        if not self._entries.is_function_calling_format_output(calls):
            return "ast_decoder:decoder_wrong_output_format"
        python = self._enums.Language.PYTHON
        result = self._checker.ast_checker(functions, calls, answer, python, category, _MODEL)
        return None if result["valid"] else str(result["error_type"])


@cache
def load_bfcl() -> Bfcl:
    """The installed package, or else an error that says how to install it."""
    for found in metadata.distributions(name="bfcl-eval", path=[str(APART), *sys.path]):
        if found.version == VERSION:
            return Bfcl(Path(str(found.locate_file(""))))
    raise UsageError(f"This needs BFCL {VERSION}. Run: pip install --no-deps bfcl-eval=={VERSION}")


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Stand in for what its modules import and we never call. A program's own import of BFCL is left as it was."""

    def take_out() -> dict[str, Any]:
        names = [name for name in sys.modules if name.startswith("bfcl_eval") or name in _UNUSED]
        return {name: sys.modules.pop(name) for name in names}

    # The real table of models imports every vendor's client. The checker asks it only how to spell a dotted name.
    table = MagicMock(MODEL_CONFIG_MAPPING={_MODEL: SimpleNamespace(underscore_to_dot=True)})
    before = take_out()
    sys.modules.update({name: MagicMock() for name in _UNUSED} | {"bfcl_eval.constants.model_config": table})
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        take_out()
        sys.modules.update(before)
