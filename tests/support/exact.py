"""A simulator whose schemas are given outright, with names that Python and TRL have other uses for."""

import copy

from orgos_env.core import Catalog, Grade, Observation, Simulator, SimulatorEnv, Task
from orgos_env.core.exact import exact_action
from orgos_env.core.following import replay
from tests.support.bare import BareState

ORDER = {
    "required": ["from", "self", "lines"],
    "$defs": {
        "line": {
            "type": "object",
            "properties": {
                "sku": {"type": "string", "pattern": "^\\p{Lu}-\\d+$"},
                "count": {"type": "integer"},
            },
            "required": ["sku"],
        }
    },
    "properties": {
        "from": {"description": "Where it  leaves\nfrom.", "type": "string", "enum": ["Oslo", "Lima"]},
        "self": {"type": "boolean"},
        "lines": {"type": "array", "items": {"$ref": "#/$defs/line"}, "minItems": 1},
        "kind": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": "gift"},
        "tip-rate": {"type": "number", "minimum": 0, "maximum": 0.3, "default": 0.1},
    },
    "type": "object",
}
TOOLS = [
    {
        "type": "function",
        "function": {"name": "shop.place-Order", "parameters": ORDER, "description": "Order."},
    },
    {"function": {"name": "reset", "strict": True}, "type": "function"},
]
Order, Reset = map(exact_action, TOOLS)
ARGUMENTS = {"from": "Oslo", "self": True, "lines": [{"sku": "A-1", "count": 2}], "tip-rate": 0.3}


class Counter(BareState):
    step_limit, briefing, made = 4, "Start again, and order.", ()
    given = (Reset(), Order.model_validate(ARGUMENTS))

    def perform(self, action):
        self.made += (action,)
        return {"ok": True}

    def grade(self):
        return Grade(float(self.made == self.given), 1.0, {"ordered": self.made == self.given}, {})

    def fork(self):
        return copy.copy(self)


class Ordering(Task):
    name = "order"

    def build(self, key):
        return Counter()

    def solve(self, given):
        return replay(given)

    def operations(self, difficulty):
        return [Order.operation, Reset.operation]


class ExactEnv(SimulatorEnv):
    observation_type = Observation
    simulator = Simulator("exact", 1, Catalog([Order, Reset]), {"order": Ordering()})
