"""Hypothesis strategies for what a confused model might send."""

import json

from hypothesis import strategies as st

_AWKWARD = [
    "\ud800",
    "a\udfffb",
    "\x00",
    "\x1b[2J",
    "ß",
    "İ",
    "²",
    "٣",
    "",
    " ",
    "{}",
    "null",
    "-1",
    "1e999",
    "9" * 30,
]
_TEXT = st.sampled_from(_AWKWARD) | st.text(max_size=8)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_TEXT, inner, max_size=2),
    max_leaves=3,
)


def junk_for(catalog):
    """Mostly calls of real operations with odd arguments, as dicts, as text, and as cut text."""

    def calls_of(name):
        fields = catalog[name].model_fields
        required = {key: _TEXT | _VALUES for key, field in fields.items() if field.is_required()}
        known = st.fixed_dictionaries(required)
        extra = st.dictionaries(st.sampled_from([*fields, "\ud800", "app"]), _VALUES, max_size=2)
        return st.builds(lambda a, b: {"operation": name, "args": a | b}, known, extra)

    calls = st.one_of([calls_of(name) for name in catalog])
    keys = st.sampled_from(["operation", "name", "args", "arguments", "app", "type"])
    cut = st.builds(lambda call, end: json.dumps(call)[:end], calls, st.integers(0, 60))
    shapeless = _VALUES | st.dictionaries(keys, _VALUES | st.sampled_from(list(catalog)))
    return st.one_of(calls, calls.map(json.dumps), cut, shapeless)
