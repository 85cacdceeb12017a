"""Short ways to make and play a simulator of functions."""

import copy

from examples import shop
from orgos_env import Problem, from_functions
from orgos_env.core import Episode


def started(env_class, task=None, seed=0):
    return Episode(env_class.simulator, env_class.simulator.key(seed, task))


def played(episode, *calls):
    """A fork, after some actions or `(operation, arguments)` pairs."""
    episode = episode.fork()
    for call in calls:
        episode.call(*call) if isinstance(call, tuple) else episode.step(call)
    return episode


def shop_with(*functions, build=shop.build, solve=shop.solve, **options):
    tools = [shop.find_orders, shop.refund, *functions]
    return from_functions("shop", tools, build, solve, difficulties=["medium"], **options)


def offering(function, state=None, **options):
    """An episode in which a function can be tried on a state, under `state["mine"]`."""

    def tick(state):
        """Do the work."""
        state["done"] = True

    def build(rng):
        return Problem({"mine": state, "done": False}, "Tick.")

    def solve(tools, given):
        tools.tick()

    return started(from_functions("one", [function, tick], build, solve, difficulties=["medium"], **options))


def solved_by(solve, functions, state, request="Do it.", **options):
    """An environment class that poses one problem."""

    def build(rng):
        return Problem(copy.deepcopy(state), request)

    return from_functions("one", functions, build, solve, difficulties=["medium"], **options)
