"""The options that a call sets, in words."""

from orgos_env.core.english import listed
from orgos_env.domains.model.option import Option, Options
from orgos_env.domains.model.wording import NO_PREPOSITION
from orgos_env.domains.voice.speech import Speech


def asked(speech: Speech, options: Options, writes: bool) -> str:
    """What follows the request in its sentence. Among several requests, a later sentence might be about any."""
    phrases, alone = [], speech.clauses == 1
    for option, value in options.items():
        wordings = option.wordings(value)
        if alone and wordings.sentences:
            speech.after.append(_filled(speech, speech.one_of(wordings.sentences), option, value))
        else:
            phrases.append(_filled(speech, speech.draw.choice(wordings.phrases), option, value))
    if phrases and not writes:
        speech.after.append(speech.say("lookup_options", listed(phrases)))
    return f", {listed(phrases)}" if phrases and writes else ""


def echoed(speech: Speech, options: Options) -> str:
    """What follows the agent's account of a write."""
    phrases = [
        _filled(speech, each.wordings(value).phrases[0], each, value) for each, value in options.items()
    ]
    return f", {listed(phrases)}" if phrases else ""


def _filled(speech: Speech, wording: str, option: Option, value: object) -> str:
    if "{}" not in wording:
        return wording
    after = wording.partition("{}")[2]
    return wording.replace("{}", speech.value(option.field, value, after=after).removeprefix(NO_PREPOSITION))
