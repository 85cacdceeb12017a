"""The side file: what its owner knows about a tool list, and the list does not say."""

import re
import tomllib
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, ValidationError

from orgos_env.core.result import echo
from orgos_env.toollist.reading.entries import ToolListError

PLACEHOLDER = re.compile(r"""(["']?)\{([^{}\s]+)\}\1""")
"""An argument's name in braces. Quotes around it are left to the value."""

_Values = dict[str, Annotated[list[JsonValue], Field(min_length=1)]]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class GivenWording(_Table):
    """A request. `given` has the arguments that it states in words, without a placeholder."""

    say: str = Field(min_length=1, max_length=2000)
    given: dict[str, JsonValue] = {}

    @property
    def places(self) -> list[str]:
        return [found[2] for found in PLACEHOLDER.finditer(self.say)]


def _as_table(wording: object) -> object:
    return {"say": wording} if isinstance(wording, str) else wording


def _succeeded(result: dict[str, Any]) -> dict[str, Any]:
    if "error" in result:
        raise ValueError("a result with the key `error` is that of a failed call")
    return result


class ToolNotes(_Table):
    does: str = ""
    values: _Values = {}
    wordings: list[Annotated[GivenWording, BeforeValidator(_as_table)]] = []
    results: list[Annotated[dict[str, JsonValue], AfterValidator(_succeeded)]] = []


class SideFile(_Table):
    leave_out: list[str] = []
    values: _Values = {}
    tools: dict[str, ToolNotes] = {}

    def notes(self, tool: str) -> ToolNotes:
        """A tool's own values come before those for all tools."""
        own = self.tools.get(tool) or ToolNotes()
        return own.model_copy(update={"values": self.values | own.values})


def read_side_file(text: str) -> SideFile:
    try:
        return SideFile.model_validate(_with_dates_as_text(tomllib.loads(text)))
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise ToolListError(f"In the side file, {echo(place)}: {problem['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise ToolListError(f"The side file is not valid TOML: {error}.") from None


def _with_dates_as_text(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _with_dates_as_text(each) for key, each in data.items()}
    if isinstance(data, list):
        return list(map(_with_dates_as_text, data))
    return data.isoformat() if hasattr(data, "isoformat") else data
