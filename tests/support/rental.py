"""The example of a domain that mirrors an API, and copies of it with changes."""

from pathlib import Path

RENTAL = Path(__file__).parents[2] / "examples" / "rental" / "rental.toml"
MEMBERS = RENTAL.with_name("members.csv").read_text(encoding="utf-8")


def told(episode):
    """All that the agent is told at the start, in either channel."""
    return f"{getattr(episode.state, 'system_prompt', '')} {episode.state.briefing}"


def write_rental(folder, old="", new="", members=MEMBERS):
    text = RENTAL.read_text(encoding="utf-8")
    assert old in text
    (path := folder / "rental.toml").write_text(text.replace(old, new, 1), encoding="utf-8")
    (folder / "members.csv").write_bytes(members if isinstance(members, bytes) else members.encode())
    return path
