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
