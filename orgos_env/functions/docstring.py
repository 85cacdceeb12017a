"""What a docstring says of a function and of its parameters."""

import re
from inspect import cleandoc

_SECTION = re.compile(r"^(Args|Arguments|Parameters|Returns|Yields|Raises|Examples?):[ \t]*$", re.MULTILINE)
_ENTRY = re.compile(r"(\w+)\s*(?:\(.*?\))?\s*:(.*)")


def read_docstring(text: str) -> tuple[str, dict[str, str]]:
    r"""The description, and each entry under `Args:`, in Google's style.

    >>> read_docstring("Pay.\n\nArgs:\n  to (str): Who gets it.\n    Note: no firms.\n\nReturns:\n  A receipt.")
    ('Pay.', {'to': 'Who gets it. Note: no firms.'})
    """
    description, *sections = _SECTION.split(cleandoc(text))
    entries: dict[str, str] = {}
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        if heading in ("Args", "Arguments", "Parameters"):
            for entry in re.split(r"\n(?=\S)", cleandoc(f"\n{body}")):
                if match := _ENTRY.fullmatch(" ".join(entry.split())):
                    entries[match[1]] = match[2].strip()
    return description.strip(), entries
