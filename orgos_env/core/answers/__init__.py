"""Whether a text states an answer, be it the value alone or a reply in sentences.

    >>> states("The answer is **408 days**.", Amount(408, "days")), states("408 weeks", Amount(408, "days"))
    (True, False)
    >>> states("-$12.50", -12.5), states("3 or 4", 3), states("It is not 3.", 3), states("1.1", "1.10")
    (True, False, False, False)
    >>> states("jug, vase, and cup", AnyOrder(["cup", "jug", "vase"])), states("Yes, it is.", True)
    (True, True)
    >>> states("For 3 nights it is $240.", Amount(240, "$"), context="What do 3 nights cost?")
    True
    >>> same_words("Fix the boiler.", "fix boiler")
    True

The right value is one of these:

| Value | Is stated by |
|---|---|
| `int`, `float`, `Decimal` | Digits or words, with any unit. A float that never ends may be rounded. |
| `Amount(number, unit)` | The same, with that unit in any spelling, or with none |
| `str` | Its words, whatever the case, articles and punctuation. An ISO date or time is read as one. |
| `bool`, `YesNo(value, yes, no)` | Yes or no, true or false, or the words that `YesNo` gives for each |
| `date`, `time`, `datetime` | Any usual form. The year may be left out. `3/4/2026` is in March. |
| `None`, `""`, an empty list | "None", "nothing", "there are no..." |
| `list`, `tuple` | Each item, in order |
| `set`, `AnyOrder(items)` | Each item, in any order |
"""

from orgos_env.core.answers.reading import MAX_LENGTH, states
from orgos_env.core.answers.values import Amount, AnyOrder, YesNo
from orgos_env.core.answers.words import same_words

__all__ = ["MAX_LENGTH", "Amount", "AnyOrder", "YesNo", "same_words", "states"]
