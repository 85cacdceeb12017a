"""What an author's English suggests of a verb or a field, where the file does not say."""

import re

ALL = re.compile(r"\ball (?=(the|their|its) )")
"""The word of a sweep's wording that a number can take the place of."""
TAKES_WORK = re.compile(
    r"(?i)^(pay|approve|authori|refund|reimburse|release|settle|disburse"
    r"|dispatch|ship|start|schedule|pick|issue|send|admit|fulfil|expedite|deploy|print)"
)
"""The names of verbs that there is only so much capacity for."""
REPORTS = re.compile(
    r"(?i)^(correct|record|log|certify|estimate|report|bill|charge|post|enter|(take|add_to)_deposit)"
)
"""The names of verbs whose amounts are reported, and not decided."""
LOWERS = re.compile(r"\b(lower|cut|drop|reduce|down|dim|shorten|tighten)\b")
RAISES = re.compile(r"\b(raise|increase|up|lengthen|extend)\b")
"""The words of an order that say which way an amount is to go."""
BY_SO_MUCH = re.compile(r"\[ by \{(\w+)\}[^\]]*\]$")
"""The end of an order that adds to a field, with its placeholder."""
DEADLINE = re.compile(r"\b(due|deadline|delivery)\b")
"""The words for a date that makes a record urgent."""
TEAM = re.compile(r"\b(crew|team)$")
"""The nouns for a record that takes work as a person does."""
PRICE = re.compile(r"\b(rate|price|cost|fee|rent|fare)\b")
"""The words for a field that is a price."""
SHARES_OUT = re.compile(r"(?i)assign|allocate|move|transfer|route|dispatch|hand_?over")
"""The names of verbs that give work to someone."""
SETTLED = re.compile(r"\b(wrong|agreed|prize|fine|penalty)\b")
"""The words of a request for which just one record or amount will do."""
AGREED = re.compile(
    r"\b(agreed|(re)?negotiated|quoted|accepted our|new (figure|setting|price)|talked (me|us) into|given us"
    r"|promised|paid for|bought|sold|billed|purchase|missing|forgot|never (got|posted)|review (of|with))\b"
)
"""The words of a request whose amount is already fixed somewhere, so that it is not the standard one."""
CHANGE = re.compile(r"shift|change|swing|drift|trend|anomaly")
"""The names of amounts that are a rise or a fall."""
LENGTH_OF_TIME = re.compile(r"(minute|hour|day|week|month)s")
"""The units of an amount that is long or short, and not high or low."""
INTERNAL = re.compile(r"\b(cost|salary|gross|budget|balance|arrears)\b")
"""The words for money that a business tells no outsider."""
HOME = re.compile(r"\b(family's|household|home automation)\b")
"""The words of a domain's `about` that put it in someone's home."""
