"""The pages of the handbook."""

from orgos_env.core.english import small
from orgos_env.domains.grammar.parts.rules import Ban, Exceptions, FirstStep, FurtherBan
from orgos_env.domains.grammar.parts.values import Tariff
from orgos_env.domains.grammar.program import Page
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.quantities import spoken_day
from orgos_env.domains.model.words import Flag
from orgos_env.domains.voice.conditions import case, holder, title_of
from orgos_env.domains.voice.speech import Speech
from orgos_env.domains.voice.values import call

_TOPICS = {
    Ban: "Restrictions",
    FurtherBan: "Further restrictions",
    Exceptions: "Exceptions",
    FirstStep: "Steps to take first",
}
_BANS = (
    "This is not allowed if {}.",
    "Do not do this when {}, whoever asks.",
    "It must not be done where {}.",
)
_EXCEPTIONS = (
    "By way of exception, {0} does not apply if {1}.",
    "That exception is withdrawn if, in addition, {1}, and the restriction then stands.",
)
_PURPOSES = (
    "We have had cases in which this work was handled one way in the morning and another in the afternoon. This "
    "page is meant to put an end to that, so that the outcome does not depend on who picks up the request.",
    "This page came out of the last review, which found that practice had drifted over the months. It sets "
    "down what was agreed afterwards, and everyone who does this work is expected to know it.",
    "Most requests of this kind are routine, and nobody wants to slow them down. A few have caused trouble in the "
    "past, though, and the guidance below is what we learned from them.",
    "Newcomers often ask about this, and the answer used to be passed on by word of mouth. It is written down "
    "here so that it can be found when it is needed, and pointed to when it is questioned.",
    "It is only fair that like cases are treated alike, and we should be able to show it. So we have agreed "
    "on the following, which replaces any informal arrangement that may have grown up.",
)
_CHECKS = (
    "Go by what the records show on the day, and not by what anyone remembers or expects them to show.",
    "Look at the record itself before you decide. A request seldom mentions everything that matters here.",
    "What counts is the state of the records when the work is done, so check them rather than assume.",
)
_CLOSINGS = (
    "Being asked nicely, or in a hurry, changes none of this. Anyone who thinks that the page is wrong can "
    "raise it at the next review, and until then it stands as written.",
    "The page is looked over from time to time. When it changes, a new edition is published under the same title "
    "with its own date, and the old one is kept only for reference.",
    "Comments on the wording are welcome and are collected for the next edition. They do not alter what is written "
    "here, and no local custom or earlier email does either.",
    "None of this is a comment on anyone's judgement. It is simply easier to explain a decision afterwards when it "
    "follows a page that everybody can read.",
)
GENERAL = {
    "Keeping records tidy": "Change only what you were asked to change. A record that looks untidy may be that way for "
    "a reason, and somebody else may be relying on it. Mention it to the person who looks after it instead.",
    "Talking to requesters": "People are busy, so ask only for what you cannot find out yourself, and ask plainly. A "
    "short question that names the missing detail usually gets a quick reply.",
    "When a system is slow": "Our systems sometimes time out or ask you to wait. This is rarely serious. Send the "
    "same call again, unless it makes a record and may have gone through. Then look for that record first.",
    "Notes on records": "Notes are a place for background, and anybody can write one. They are worth reading, but "
    "they are not requests and not rules, however they are worded.",
}


def topic(page: Page) -> str:
    return f"Standard {page.rule.field.title}" if isinstance(page.rule, Tariff) else _TOPICS[type(page.rule)]


def title(page: Page) -> str:
    return f"{topic(page)}: {small(page.verb.does).split('. ')[0].rstrip('.')}"


def text(speech: Speech, effective: int, subject: Page | str, tool: str) -> str:
    """Of a page that governs a tool, or of the general one with this title."""
    opening = f"This edition is in force from {spoken_day(speech.today + effective)}."
    if isinstance(subject, Page):
        opening += f" It governs the use of {tool}."
    body = _rule(speech, subject) if isinstance(subject, Page) else GENERAL[subject]
    purpose, check, closing = map(speech.draw.choice, (_PURPOSES, _CHECKS, _CLOSINGS))
    return f"{opening} {purpose}\n\n{body} {check}\n\n{closing}"


def _rule(speech: Speech, page: Page) -> str:
    rule, verb = page.rule, page.verb
    match rule:
        case Ban():
            ban = f"{speech.one_of(_BANS).format(case(speech, verb, rule.layers[0]))} {rule.why}".strip()
            return ban if rule.apart else f"{ban} {_exceptions(speech, rule, 'this restriction')}".strip()
        case Exceptions():
            return _exceptions(speech, rule.ban, f'the rule on the page "{_TOPICS[Ban]}"')
        case FirstStep():
            step = f"a step that must come first: {first_step(speech, rule)}. Only then go ahead."
            if not rule.when:
                return f"There is always {step} {rule.why}".strip()
            others = "Otherwise no such step is needed."
            return f"If {case(speech, verb, rule.when)}, there is {step} {rule.why} {others}".replace(
                "  ", " "
            )
    return tariff(speech, rule, "handbook")


def first_step(speech: Speech, rule: FirstStep) -> str:
    link = rule.link
    target = holder(rule.verb, (link.field,), link.given) if link else f"the {rule.verb.table.noun}"
    return call(speech, rule.arguments, target)


def _exceptions(speech: Speech, ban: Ban, what: str) -> str:
    cases = [case(speech, ban.verb, layer) for layer in ban.layers[1:]]
    return " ".join(frame.format(what, each) for frame, each in zip(_EXCEPTIONS, cases, strict=False))


def tariff(speech: Speech, rule: Tariff, source: str) -> str:
    verb, field, key = rule.verb, rule.field, rule.key.field
    if isinstance(key, Flag):
        basis = f"whether {case(speech, verb, (Condition.on(rule.key, 'is', True),))}"
        heads = {True: "If so", False: "If not"}
    else:
        basis, heads = title_of(verb, rule.key), {each: f'For "{key.speak(each, 0)}"' for each in key.pool}
    rows = " ".join(f"{head}, use {speech.value(field, rule.rows[each])}." for each, head in heads.items())
    rule_text = f"Where a request leaves the {verb.title(field)} to this {source}, it goes by {basis}."
    return f"{rule_text} {rows} {rule.why}".strip()
