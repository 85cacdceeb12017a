"""A JSON or YAML file of someone else's, as JSON data of bounded size."""

import json
from collections.abc import Iterable
from typing import Any

from orgos_env.core.result import echo
from tool_envs.errors import UsageError

JSON_LIMIT, YAML_LIMIT = 32 * 2**20, 4 * 2**20
VALUE_LIMIT, DEPTH_LIMIT = 3_000_000, 100


def parse_json(content: bytes) -> Any:
    try:
        data = json.loads(content, object_pairs_hook=_without_repeats)
    except UnicodeError:
        raise _not_unicode() from None
    except RecursionError:
        raise _too_deep() from None
    except UsageError:
        raise
    except ValueError as error:
        raise UsageError(f"It is not valid JSON: {error}.") from None
    _check_size([data])
    return data


def parse_yaml(content: bytes) -> Any:
    """As YAML 1.2, in which `no` is a word. A date stays the text that it was."""
    from ruamel.yaml import YAML
    from ruamel.yaml.constructor import SafeConstructor
    from ruamel.yaml.error import MarkedYAMLError
    from ruamel.yaml.reader import ReaderError

    class Constructor(SafeConstructor):
        pass

    for tag in ("timestamp", "value"):
        Constructor.add_constructor(f"tag:yaml.org,2002:{tag}", SafeConstructor.construct_yaml_str)
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = Constructor
    try:
        root = yaml.compose(content)
        _check_size([root])  # Before it is built, since aliases can make a small file stand for a huge one.
        return json.loads(json.dumps(root and yaml.constructor.construct_document(root)))
    except MarkedYAMLError as error:
        line = f" in line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = " ".join(str(error.problem).partition(" with value ")[0].split())
        raise UsageError(f"It is not valid YAML{line}: {problem}.") from None
    except ReaderError:
        raise _not_unicode() from None
    except RecursionError:
        raise _too_deep() from None
    except UsageError:
        raise
    except Exception:  # The constructors of tagged values let all kinds of errors through.
        raise UsageError("It is not valid YAML, or holds values that JSON cannot.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    for name, value in pairs if len(data) < len(pairs) else ():
        if data[name] != value:
            raise UsageError(f"An object has the key {echo(name)} twice, with different values.")
    return data


def _check_size(level: list[Any]) -> None:
    """Of JSON data or of YAML's nodes, a level at a time."""
    room = VALUE_LIMIT
    for _ in range(DEPTH_LIMIT):
        below: list[Any] = []
        for each in level:
            below += _inside(each)
            if len(below) > room:
                raise UsageError(f"It holds more than {VALUE_LIMIT:,} values, which is the limit.")
        if not below:
            return
        level, room = below, room - len(below)
    raise _too_deep()


def _inside(node: Any) -> Iterable[Any]:
    held = getattr(node, "value", node)
    if isinstance(held, dict):
        return held.values()
    return [each[1] if isinstance(each, tuple) else each for each in held] if isinstance(held, list) else ()


def _too_deep() -> UsageError:
    return UsageError(f"It is nested more than {DEPTH_LIMIT} deep, which is the limit.")


def _not_unicode() -> UsageError:
    return UsageError("It is not UTF-8 text. Save it as UTF-8.")
