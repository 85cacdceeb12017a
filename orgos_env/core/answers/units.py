"""The spellings of units."""

import re

# Each line is one unit. A symbol that is also a common word, such as "in" or "a", is left out.
_UNITS = """
$ usd dollar buck
€ eur euro
£ gbp
¥ jpy yen
₹ inr rupee
cent ¢
pence penny
% percent pct
s sec second
min minute
h hr hour
day d
week wk
month mo
year yr
inch inches
ft foot feet
yd yard
mi mile
lb pound
oz ounce
t tonne ton
gal gallon
ha hectare
acre
knot kt
μm micron micrometre micrometer um
° deg degree
°c celsius centigrade c
°f fahrenheit f
kelvin
amp ampere
ma milliamp milliampere
db decibel
kcal calorie kilocalorie
px pixel
bar
psi
ppm
rpm
"""
_METRIC = """
m metre meter
g gram gramme
l litre liter
s second
w watt
wh watt-hour
v volt
n newton
j joule
pa pascal
hz hertz
b byte
bps
"""
_PREFIXES = {
    "": "",
    "n": "nano",
    "μ": "micro",
    "m": "milli",
    "c": "centi",
    "k": "kilo",
    "g": "giga",
    "t": "tera",
}
_SHORTHAND = {"mph": "mi/h", "kph": "km/h", "kmh": "km/h", "sqft": "ft2", "sqm": "m2", "kilo": "kg"}
_SYMBOLS = {"A": "amp", "K": "kelvin", "in": "inch"}
_POWERS = {"sq": "2", "square": "2", "cu": "3", "cubic": "3", "squared": "2", "cubed": "3"}
_ALIKE = ({"°", "°c"}, {"°", "°f"}, {"lb", "£"})
_TERM = re.compile(
    r"(?:(?P<power>sq|square|cu|cubic)\.? )?"
    r"(?:(?:°|deg(?:rees?)?) ?(?=(?:[cf]|celsius|centigrade|fahrenheit)\b))?"
    r"(?P<name>per cent|[^\W\d_]+(?: hours?\b|-hours?\b)?|[$€£¥₹¢%°])"
    r"(?:\^?(?P<exponent>[23]| squared| cubed)\b)?",
    re.IGNORECASE,
)
_PER = re.compile(r" ?/ ?| per | an? ", re.IGNORECASE)


def _spellings() -> dict[str, str]:
    spellings = dict(_SHORTHAND)
    for symbol, *names in map(str.split, _METRIC.strip().splitlines()):
        # Case is not read, so "mega" shares its symbol with "milli".
        for short, long in (*_PREFIXES.items(), ("m", "mega")):
            spellings |= dict.fromkeys([short + symbol, *(long + name for name in names)], short + symbol)
    for names in map(str.split, _UNITS.strip().splitlines()):
        spellings |= dict.fromkeys(names, names[0])
    return {f"{name}s": unit for name, unit in spellings.items() if len(name) > 1} | spellings


_SPELLINGS = _spellings()


def unit_at(text: str, at: int = 0) -> tuple[str, int]:
    """The known unit that starts at a place, in one spelling, and where it ends.

    >>> unit_at("square metres per hour, or so"), unit_at("m2/h"), unit_at("bags")
    (('m2/h', 22), ('m2/h', 4), ('', 0))
    """
    terms, end = [], at
    while term := _TERM.match(text, at):
        name = term["name"].casefold().replace("per cent", "%").replace(" ", "-")
        if name not in _SPELLINGS:
            break
        power = (term["power"] or term["exponent"] or "").strip().casefold()
        terms.append(_SPELLINGS[name] + _POWERS.get(power, power))
        end = term.end()
        if not (per := _PER.match(text, end)):
            break
        at = per.end()
    return "/".join(terms), end


def unit_named(written: str) -> str:
    """A field's unit in one spelling, by its first known word, as in "working days"."""
    head = re.split(" per | an? ", written)[0]
    known = (unit_at(written, word.start())[0] for word in re.finditer(r"\S+", head))
    return _SYMBOLS.get(written) or next(filter(None, known), written)


def fits(given: str, wanted: str) -> bool:
    """Whether a unit may stand for the one wanted. "$/day" may for "$", since a field's name often holds the rest."""
    return given == wanted or given.startswith(f"{wanted}/") or {given, wanted} in _ALIKE
