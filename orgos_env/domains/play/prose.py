"""The text around a page's rule, and the pages that have none."""

from orgos_env.domains.grammar.wording.speech import Speech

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


def page_text(speech: Speech, opening: str, rule: str) -> str:
    draw = speech.draw
    return "\n\n".join(
        [f"{opening} {draw.choice(_PURPOSES)}", f"{rule} {draw.choice(_CHECKS)}", draw.choice(_CLOSINGS)]
    )
