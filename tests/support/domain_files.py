"""Random valid domain files, from one table with one field to many tables with links, verbs and lookups."""

import json
from random import Random

NOUNS = [
    "order",
    "item",
    "class",
    "box",
    "entry",
    "status_page",
    "person",
    "page",
    "Batch",
    "error",
    "model",
    "read",
]
WORDS = [
    "name",
    "kind",
    "status",
    "size",
    "type",
    "from",
    "id",
    "query",
    "level",
    "cost",
    "copy",
    "dueDate",
    "stage",
]
VERBS = [
    "open",
    "reset",
    "close_request",
    "get_item",
    "finish",
    "mark",
    "move",
    "raise",
    "grade",
    "log",
    "list_boxes",
]
PHRASES = [
    "red",
    "the old mill",
    "None",
    "très bon",
    "a, b and c",
    "x_ray",
    "10",
    "all",
    "St. Mary's",
    "low",
    "high",
]
SCALARS = [
    "person",
    "company",
    "city",
    "email",
    "title",
    "choice",
    "count",
    "number",
    "money",
    "date",
    "flag",
    "text",
]


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def as_text(domain):
    return "".join(f"{key} = {toml(value)}\n" for key, value in domain.items())


def some(rng, items, most, fewest=0):
    items = list(items)
    return rng.sample(items, rng.randint(min(fewest, most, len(items)), min(most, len(items))))


def field(rng, tables, types):
    kind = rng.choice([each for each in types if each != "link" or tables])
    spec = {"type": kind}
    if kind in ("choice", "tags", "text"):
        spec["of"] = some(rng, PHRASES, 6, rng.choice([1, 2, 2, 3]))
    elif kind == "title":
        spec["of"] = [
            some(rng, ["North", "South", "Old", "New", "Grand"], 5, 1),
            some(rng, ["Hall", "Wing", "Way"], 3, 1),
        ]
    elif kind in ("count", "number", "money", "date"):
        low = rng.choice([0, 0, 1, 5, -20, 100])
        ends = [low, low + rng.choice([0, 1, 3, 12, 12, 400, 400, 9000])]
        spec["days" if kind == "date" else "range"] = (
            [end / 4 for end in ends] if kind == "number" and low else ends
        )
        if rng.random() < 0.3:
            spec["measure"] = rng.choice(["one", "other"])
        if kind != "date" and rng.random() < 0.3:
            spec["unit"] = rng.choice(["kg", "%", "inches", "m/s"])
    elif kind == "link":
        spec["to"] = rng.choice(tables)
    elif kind == "list":
        spec |= {"of": field(rng, [], SCALARS), "size": rng.choice([[0, 2], [1, 1], [2, 4]])}
    if kind == "choice" and rng.random() < 0.3:
        spec["ordered"] = True
    if rng.random() < 0.2:
        spec["with"] = "tied to {}"
    return spec


def fixed_value(rng, spec):
    if spec["type"] in ("choice", "text"):
        return rng.choice(spec["of"])
    if spec["type"] in ("count", "money", "number", "date"):
        return rng.choice(spec.get("range") or spec["days"])
    return (
        {"flag": rng.random() < 0.5, "tags": spec.get("of", [])[:1]}.get(spec["type"])
        if spec["type"] != "list"
        else None
    )


def wordings(rng, start, names):
    def piece(name):
        text = f" with {name} {{{name}}}"
        return rng.choice([text, f"[{text}]", f"[{text}]", ""])

    return [start + "".join(map(piece, names)) for _ in range(rng.randint(1, 3))]


def table(rng, number, names):
    types = [*SCALARS, "choice", "choice", "link", "link", "link", "tags", "list", "note"]
    fields = {name: field(rng, names, types) for name in some(rng, WORDS, 7, 1)}
    choices = [name for name, spec in fields.items() if spec["type"] == "choice"]
    for spec in fields.values():
        if choices and spec["type"] in ("date", "count") and rng.random() < 0.3:
            spec["when"] = {choices[0]: {fields[choices[0]]["of"][0]: [-9, -2]}}
    made = {
        "app": "main app",
        "prefix": f"T{number}",
        "rows": rng.choice([1, 3, 8, 20, 20, 45]),
        "fields": fields,
    }
    labels = [
        name
        for name, spec in fields.items()
        if spec["type"] in ("person", "company", "title", "city", "text", "email")
    ]
    return made | ({"label": rng.choice(labels)} if labels and rng.random() < 0.8 else {})


def verb(rng, name, tables):
    target = rng.choice(list(tables))
    fields, creates = tables[target]["fields"], rng.random() < 0.3
    takes = some(rng, fields, 4 if creates else 2)
    settable = {key: value for key, spec in fields.items() if (value := fixed_value(rng, spec)) is not None}
    made = {"does": f"Do the {name} work.", "creates" if creates else "on": target}
    made["sets"] = {key: settable[key] for key in some(rng, [key for key in settable if key not in takes], 2)}
    addable = [
        key
        for key, spec in fields.items()
        if spec["type"] in ("count", "money", "number", "date", "tags", "list", "note")
    ]
    addable = [key for key in addable if key not in takes and key not in made["sets"]]
    if not creates and addable and rng.random() < 0.4:
        made["adds"] = rng.choice(addable)
    if not creates and not (takes or made["sets"] or "adds" in made):
        takes = some(rng, fields, 1, 1)
    if not creates:
        testable = [key for key in settable if fields[key]["type"] in ("choice", "flag")]
        made["only_if"] = {key: [fixed_value(rng, fields[key])] for key in some(rng, testable, 1)}
    made["takes"] = [key + "?" * (rng.random() < 0.2) for key in takes]
    names = takes + ([made["adds"]] if "adds" in made else [])
    return made | {"says": wordings(rng, f"{name} a new one" if creates else f"{name} {{it}}", names)}


def lookup(rng, name, tables):
    takes = {
        key: field(rng, tables, [*SCALARS, "list", "tags", "link", "note"]) for key in some(rng, WORDS, 3)
    }
    for spec in takes.values():
        if rng.random() < 0.3 and (value := fixed_value(rng, spec)) is not None:
            spec["default"] = value
    gives = field(rng, tables, [*SCALARS, "money", "count", "list", "tags", "link", "note"])
    return {
        "does": "Work it out.",
        "takes": takes,
        "gives": gives,
        "says": wordings(rng, f"the {name} figure", takes),
    }


def random_domain(rng: Random):
    names = some(rng, NOUNS, rng.choice([0, 1, 1, 2, 3, 4]), 1)
    tables = {name: table(rng, number, names) for number, name in enumerate(names)}
    verbs = {name: verb(rng, name, tables) for name in (some(rng, VERBS, 6) if tables else ())}
    lookups = {
        name: lookup(rng, name, names) for name in some(rng, ["quote", "open", "rate_of"], 3, not tables)
    }
    name = f"random_{rng.randrange(1000)}"
    return {
        "format": 1,
        "name": name,
        "about": "an office",
        "tables": tables,
        "verbs": verbs,
        "lookups": lookups,
    }
