"""The words around a demonstration's calls. No one phrase is frequent enough to be learned by heart."""

from collections.abc import Sequence

from orgos_env.core import Action, Draw

_ROLES = (
    "You are a helpful assistant.",
    "You are an assistant with access to some tools.",
    "You help colleagues with their everyday requests.",
    "You are an agent that acts for the user.",
    "Act as a careful, efficient assistant.",
    "You are a virtual assistant connected to a company's systems.",
    "Your job is to handle each request that comes in.",
    "You work on a help desk.",
)
_MANNERS = (
    "",
    "",
    "Use the tools when they help.",
    "Call a function if one fits the request. If none does, say so.",
    "Keep your replies short.",
    "Never make up a value or a result.",
    "Use only the functions that you were given.",
    "Be polite and to the point.",
    "If you cannot do something, tell the user plainly.",
    "Take the arguments from what the user wrote.",
)

_DONE = (
    "Done.",
    "All done.",
    "That's done.",
    "That has been taken care of.",
    "I've done that for you.",
    "It's all set.",
    "Finished, as you asked.",
    "Okay, that went through.",
    "Sorted.",
    "I have completed your request.",
)
_ANSWERS = (
    "The answer is {}.",
    "I checked, and the answer is {}.",
    "Here is what I found: {}.",
    "I looked it up: {}.",
    "The result is {}.",
    "According to the system: {}.",
    "I get {}.",
    "Here you go: {}.",
)
_LOOKED = (
    "The result is above.",
    "That's what it returned.",
    "There's your answer.",
    "Here you go.",
    "I ran that for you.",
    "That's what came back.",
)
_DECLINED = (
    "I could not do all that you asked, and I have recorded why.",
    "Part of this cannot be done, so I left it alone and gave the reason.",
    "I had to stop short of what you asked. The reason is on record.",
)
_OFFERS = ("", "", "", "Anything else?", "What's next?")

_REGRETS = ("", "", "", "Sorry, ", "I'm sorry, but ", "Unfortunately, ", "I'm afraid ", "Apologies, but ")
_LACKS = (
    "I don't have a tool for that.",
    "none of my tools can do that.",
    "I can't do that with the tools I have.",
    "that isn't something my tools cover.",
    "there is no function here for that request.",
    "the available functions don't handle this.",
    "I have no way to do that from here.",
    "this needs a tool that I haven't been given.",
    "no tool that I have fits this request.",
    "I'm not able to help with that using these tools.",
    "what you're asking for is outside what I can do here.",
    "my tools are meant for other things.",
)
PLAIN_APOLOGY = _LACKS[0]
_HOLDINGS = ("I only have {}.", "All I can call is {}.", "I was given just {}.", "I'm limited to {}.")
_WAYS_OUT = (
    "",
    "",
    "",
    "Is there something else I can help with?",
    "Someone with the right access would have to do it.",
    "You may need to try another system.",
    "A colleague may be able to help.",
)
_NAMED = 3  # The most tools that an apology lists.


def system_prompt(draw: Draw) -> str:
    """A system prompt that suits any tools, or half the time none."""
    return "" if draw.chance(0.5) else _joined(draw.choice(_ROLES), draw.choice(_MANNERS))


def closing(actions: Sequence[Action], draw: Draw) -> str:
    """The last reply, which tells what these calls came to."""
    if any(action.declines() for action in actions):
        return draw.choice(_DECLINED)
    wrote = _wrote(actions)
    if answer := _answer(actions):
        told = _joined(draw.choice(_DONE) * wrote, draw.choice(_ANSWERS).format(answer))
    else:
        told = draw.choice(_DONE if wrote else _LOOKED)
    return _joined(told, draw.choice(_OFFERS))


def plain_closing(actions: Sequence[Action]) -> str:
    """A last reply that follows from the calls alone, so that its loss holds no noise."""
    if any(action.declines() for action in actions):
        return _DECLINED[0]
    if answer := _answer(actions):
        return _ANSWERS[0].format(answer)
    return _DONE[0] if _wrote(actions) else "Here you go."


def _answer(actions: Sequence[Action]) -> object:
    return type(actions[-1]).kind == "final" and actions[-1].arguments().get("answer")


def _wrote(actions: Sequence[Action]) -> bool:
    return any(type(action).kind == "write" for action in actions)


def apology(shown: Sequence[str], draw: Draw) -> str:
    """The reply to a request that none of these tools can serve."""
    lack = draw.choice(_REGRETS) + draw.choice(_LACKS)
    names = " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
    holding = draw.choice(_HOLDINGS).format(names) if len(shown) <= _NAMED and draw.chance(0.35) else ""
    return _joined(lack[0].upper() + lack[1:], holding, draw.choice(_WAYS_OUT))


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
