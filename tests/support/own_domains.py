"""Domain files of a user's own."""

from orgos_env.domains import starter

TIDES = """
format = 1
name = "tides"
about = "a harbour office"

[lookups.tide_state]
does = "Give the state of the tide."
gives = { type = "text", of = ["low", "high", "turning"] }
says = ["the tide at {port}"]
takes = { port = { type = "city" } }
"""
"""It has too little material for `medium`."""


def write_tides(folder, old="", new=""):
    path = folder / "tides.toml"
    path.write_text(TIDES.replace(old, new), encoding="utf-8")
    return path


def write_shop(folder):
    (path := folder / "shop.toml").write_text(starter("bike_shop"))
    return path


PARTS = """
format = 1
name = "parts"
about = "a supplier of fasteners"
style = { naming = "verb_noun", results = "objects" }

[tables.part]
app = "stock"
prefix = "P"
rows = 14
label = "name"

[tables.part.fields]
name = { type = "title", of = [["M4", "M6", "M8", "M10", "M12"], ["bolt", "nut", "washer", "stud"]] }
price = { type = "money", range = [1, 30] }
bins = { type = "list", of = { type = "count", range = [1, 90] }, size = [2, 3] }
uses = { type = "tags", of = ["marine", "timber", "steel", "masonry"] }

[tables.order]
app = "sales"
prefix = "O"
rows = 30

[tables.order.fields]
buyer = { type = "company" }
status = { type = "choice", of = ["open", "sent"] }
deposit = { type = "money", range = [20, 400] }
due = { type = "date", days = [1, 60] }
lines.type = "list"
lines.size = [2, 3]
lines.of.type = "object"
lines.of.fields.part = { type = "link", to = "part" }
lines.of.fields.quantity = { type = "count", range = [2, 40] }
lines.of.fields.finish = { type = "choice", of = ["plain", "zinc"] }

[verbs.place_order]
does = "Place an order."
creates = "order"
takes = ["buyer", "lines"]
sets = { status = "open" }
says = ["place an order for {buyer}[ with {lines}]"]

[verbs.add_lines]
does = "Add lines to an order."
on = "order"
adds = "lines"
says = ["add {lines} to {it}"]

[verbs.set_deposit]
does = "Set an order's deposit."
on = "order"
takes = ["deposit"]
says = ["change the deposit on {it}[ to {deposit}]"]

[verbs.send_order]
does = "Send an order."
on = "order"
sets = { status = "sent" }
says = ["send {it}"]
"""
"""An order's lines are objects, each with a link."""


def write_parts(folder, old="", new=""):
    (path := folder / "parts.toml").write_text(PARTS.replace(old, new), encoding="utf-8")
    return path
