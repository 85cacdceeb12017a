"""YAML 1.2, in which `5e-6` is a number, `no` is a word, and a key may not come twice."""

import io
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode

from tool_envs.errors import UsageError

# Text copied from a web page has them. After a key or as indentation, YAML would take them for part of a word.
_NO_BREAK_SPACE = re.compile(r"(^[ -]*|\w:)\xa0", re.MULTILINE)


def parse_yaml(text: str, where: str) -> Any:
    """YAML as data, or else one line that says `where` it is broken."""
    if found := _NO_BREAK_SPACE.search(text):
        number = text.count("\n", 0, found.end()) + 1
        raise UsageError(f"{where}, line {number}: there is a no-break space. Type a plain one instead.")
    try:
        return _yaml().load(text)
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        opened = f", {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
        problem = " ".join(str(error.problem).partition(" with value ")[0].split())
        raise UsageError(f"{where}{line}: not valid YAML ({problem}{opened}).") from None
    except Exception:  # The constructors of tagged values let all kinds of errors through.
        raise UsageError(f"{where}: not valid YAML.") from None


def bare_keys(text: str) -> list[str]:
    """The top-level keys with nothing after their colon. As data, they look like those set to `null`."""
    root = _yaml().compose(text)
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
