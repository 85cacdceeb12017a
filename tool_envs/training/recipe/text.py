"""YAML 1.2, in which `5e-6` is a number, `no` is a word, and a key may not come twice."""

import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode

from tool_envs.errors import UsageError

_DEPTH = 50


def parse_yaml(text: str, where: str) -> Any:
    """YAML as data, or else one line that says `where` it is broken."""
    try:
        return _yaml().load(_tidy(text))
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        opened = f", {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
        problem = " ".join(str(error.problem).partition(" with value ")[0].split())
        raise UsageError(f"{where}{line}: not valid YAML ({problem}{opened}).") from None
    except Exception:  # The constructors of tagged values let all kinds of errors through.
        raise UsageError(f"{where}: not valid YAML.") from None


def bare_keys(text: str) -> list[str]:
    """The top-level keys with nothing after their colon. As data, they look like those set to `null`."""
    root = _yaml().compose(_tidy(text))
    pairs = root.value if isinstance(root, MappingNode) else ()
    return [key.value for key, value in pairs if value.tag.endswith(":null") and not value.value]


def to_yaml(data: Any) -> str:
    """Text that means the same in YAML 1.1, which is what PyYAML and so most other programs read."""
    yaml, text = _yaml(), io.StringIO()
    yaml.version, yaml.default_flow_style, yaml.allow_unicode = (1, 1), False, False
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(data, text)
    return text.getvalue().partition("---\n")[2]


def _yaml() -> YAML:
    # The optional C parser knows only YAML 1.1.
    return YAML(typ="safe", pure=True)


def _tidy(text: str) -> str:
    """Spell what people type as YAML 1.2 wants it. Every line keeps its number."""
    # Text copied from a web page has no-break spaces, and tabs at the ends of lines.
    text = "\n".join(map(str.rstrip, text.replace("\xa0", " ").split("\n"))).replace("%YAML 1.1", "%YAML 1.2")
    for token, following in reversed(list(pairwise(_tokens(text)))):
        if getattr(token, "plain", False):
            start, end = token.start_mark.index, token.end_mark.index
            if re.fullmatch("0[0-9]+", token.value):
                # Its key decides what it is: `seed: 010` is ten, and `run_name: 0928` keeps its zero.
                text = f"{text[:start]}'{token.value}'{text[end:]}"
            elif token.value.endswith(":") and following.id in ("{", "[", ",", "}"):
                # As in `{sft:{max_steps: 3}}`.
                text = f"{text[:end]} {text[end:]}"
    return text


def _tokens(text: str) -> Iterator[Any]:
    yaml = _yaml()
    for token in yaml.scan(text):
        # The scanner's time grows with the square of the depth.
        if yaml.scanner.flow_level > _DEPTH:
            raise MarkedYAMLError(problem=f"over {_DEPTH} brackets are open", problem_mark=token.start_mark)
        yield token
