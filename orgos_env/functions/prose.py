"""Which texts in the state are free text, so that their case, articles and punctuation do not count."""

import re
from collections.abc import Iterable, Iterator

from orgos_env.core.answers.words import gist
from orgos_env.core.shape import arguments_of
from orgos_env.functions.snapshot import ID, contents, leaves, mentions
from orgos_env.functions.solving import Solution
from orgos_env.functions.tool import Tools

_PROSE_NAME = re.compile(r"(?i)(note|text|comment|message|memo|remark|description|summary|body|reason)s?$")
_EXACT_NAME = re.compile(r"(?i)(password|passphrase|secret|token|path|file_?name|command|pattern)s?$")
_CODE = re.compile(r"[_\\=<>{}\[\]*|`]|\s-+\w|(?<!\w)/\w")
_CLUE = 3  # Letters.
_WORD = re.compile(r"[^\W\d_A-Z]{2}")  # Small letters, or those of a script that has no capitals.


def prose_in(solution: Solution, tools: Tools) -> set[str]:
    """The gist of each text in the state that holds free text which `solve` sent."""
    if not (sent := set(_sent(solution, tools))):
        return set()
    found = contents([call.world.stored.outline for call in solution.writes])
    written = {text for text in found if isinstance(text, str)}
    return {gist(text) for text in written if any(mentions(text, each) for each in sent)}


def _sent(solution: Solution, tools: Tools) -> Iterator[str]:
    """Leaves out what the state has already, since that names a record or is to be spelled anew."""
    for call in solution.writes:
        arguments = call.action.arguments()
        listed = {value for shape, value in arguments_of(type(call.action)).leaves(arguments) if shape.values}
        for (*_, name), value in leaves(arguments):
            if value in listed or not _is_prose(name, value):
                continue
            if mentions(tools[call.action.operation].manual, value):
                continue  # A docstring may list the choices.
            spellings = _spellings(value, solution.start.contents)
            if not spellings or (_PROSE_NAME.search(name) and value in spellings):
                yield value.strip()


def _spellings(value: str, stored: Iterable[object]) -> set[str]:
    """A gist is slow to make, so only those of texts with the same letters in a row are."""
    clue = max(re.findall(r"[a-z]*", gist(value)), key=len)[:_CLUE]
    pattern = re.compile(r"[\W_]*".join(clue), re.IGNORECASE)
    alike = (text for text in stored if isinstance(text, str) and pattern.search(text))
    return {text for text in alike if gist(text) == gist(value)}


def _is_prose(name: str, value: object) -> bool:
    """One word may well be a code, unless the argument's name says otherwise."""
    if not isinstance(value, str) or ID.search(name) or _EXACT_NAME.search(name) or _CODE.search(value):
        return False
    return bool(_WORD.search(value) and (len(value.split()) > 1 or _PROSE_NAME.search(name)))
