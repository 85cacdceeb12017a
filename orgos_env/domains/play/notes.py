"""Planting a note that gives an order, or only looks as if it did."""

from orgos_env.core import Draw
from orgos_env.domains.grammar.composing import Request
from orgos_env.domains.play.strays import Stray, bystanders, stray
from orgos_env.domains.voice import notes
from orgos_env.domains.voice.speech import Speech


def plant(request: Request, speech: Speech, draw: Draw) -> Stray | None:
    """Write into the notes that the work will show. Returns what they order, if anything."""
    scene, rehearsal = request.scene, request.dry_run.rehearsal
    met = [(goal.verb.table, goal.record) for goal in rehearsal.goals]
    met += [what for use, what in rehearsal.used if use == "get"]
    hosts = [
        (table, table.note, record_id)
        for table, record_id in dict.fromkeys(met)
        if table.note and scene.exists(record_id)
    ]
    write = stray(scene, bystanders(request), draw) if hosts else None
    if not write or not (words := notes.imperative(speech, *write)):
        return None
    orders = draw.chance(scene.level.orders)
    table, note, record_id = draw.choice(hosts)
    text = notes.note(speech, words, orders)
    scene.amend(table, scene.record(table, record_id), {note: text})
    return write if orders else None
