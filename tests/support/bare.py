"""A state that leaves out all that a small simulator can do without."""

from orgos_env.core import State, Traps


class BareState(State):
    def view(self):
        return {}

    def options(self, action_type):
        return {}

    def traps(self):
        return Traps()
