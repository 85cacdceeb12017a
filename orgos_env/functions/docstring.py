"""What a docstring says of a function and of its parameters."""

from contextlib import suppress

from docstring_parser import ParseError, epydoc, google, numpydoc, rest

# A model is not shown these, so they may hold anything.
_UNREAD = ("Returns", "Yields", "Raises", "Example", "Examples")
_GOOGLE = google.GoogleParser(
    [
        *(section for section in google.DEFAULT_SECTIONS if section.key == "param"),
        *(google.Section(title, "unread", google.SectionType.SINGULAR) for title in _UNREAD),
    ]
)


def read_docstring(text: str) -> tuple[str, dict[str, str]]:
    r"""The description, and that of each parameter, in the style of Google, Sphinx, NumPy or Epydoc.

    >>> read_docstring("Pay.\n\nArgs:\n  to (str): Who gets it.\n    Note: no firms.\n\nReturns:\n  A receipt.")
    ('Pay.', {'to': 'Who gets it. Note: no firms.'})
    """
    readings = []
    for parse in (_GOOGLE.parse, rest.parse, numpydoc.parse, epydoc.parse):
        with suppress(ParseError):
            readings.append(parse(text))
    best = max(readings, key=lambda reading: (len(reading.params), len(reading.meta)))
    entries = {
        name.strip(): " ".join((entry.description or "").split())
        for entry in best.params
        for name in entry.arg_name.split(",")
    }
    return (best.description or "").strip(), entries
