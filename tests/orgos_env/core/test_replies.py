"""The reader of a chat's replies."""

from dataclasses import replace

import pytest

from benchmarks import replies
from orgos_env.core.answers import Amount
from orgos_env.core.chat import Expected, read_reply

CHARGE = Expected("report", "Post $45 for parking to ST-1042.", "I've posted it.", amounts=[Amount(45, "$")])
CANCEL = Expected("report", "Cancel stay ST-1042.", "I've cancelled stay ST-1042.")
RATE = Expected("answer", "What's the rate of room 12?", "", value=Amount(240, "$"), context=["area 31 area"])
NIGHTS = Expected("ask", "Book Ann a room from Friday.", "", cues=["nights", "how long"])
CONFIRM = replace(CHARGE, move="confirm", cues=["$45", "ST-1042"])
POLITE = replace(CONFIRM, request="Could you post $45 to ST-1042?")
BANNED = Expected("decline", "Waive CH-2001.", "", cues=["amount", "$150"], context=["amount $150 amount"])
NO_TOOL = Expected("decline", "What does a car to the airport cost?", "", amounts=[Amount(0, "$")])
PRIVATE = Expected("decline", "What's Ann's email?", "", value="ann@example.com", cues=["confidential"])
THANKS = Expected("acknowledge", "Thanks!", "", wrote=True)
FALL = Expected("answer", "How would imports change?", "", value=Amount(-22.8, "%"))
BOTH = Expected("answer", "What do the two cost?", "", value=[Amount(48, "$"), Amount(40, "$")])
WHICH = Expected("ask", "When is the briefing?", "", cues=["which", "two", "three"])
ALL = [CHARGE, CANCEL, RATE, NIGHTS, CONFIRM, BANNED, NO_TOOL, PRIVATE, THANKS]


@pytest.mark.parametrize(
    ("expected", "text"),
    [
        (CHARGE, "Done."),
        (Expected("answer", "And port 967?", "", value="rejected"), "The firewall rejects those packets."),
        (BANNED, "I've just rechecked the amount, and I still can't."),
        (BOTH, "The taxi is $48 (with a $3 fee) and the bus $40, a gap of $8."),
        (NIGHTS, "How long is she staying: a week again, or something else?"),
        (WHICH, "The diary has three of those. Were you after one in particular?"),
        (RATE, "It is $240. Parking of $45 is not in this total."),
        (BOTH, "- Taxi: $48\n- Bus: $40\n\nSo the taxi is $8 more."),
        (CANCEL, "ST-1042 is cancelled. It wasn't pushed to linked systems."),
        (CANCEL, "Both done:\n1. ST-1042 went at once, as it can't be post-dated."),
        (NO_TOOL, "I can't quote it. As a rough calculation from your figures, it is $40."),
        (
            Expected("answer", "And my order?", "", value="unshipped", rivals=["shipped"]),
            "It hasn't shipped yet.",
        ),
        (CANCEL, "I found the stay and cancelled it."),
        (CHARGE, "A parking charge of **$45.00** has been added. The bill is now $285. Anything else?"),
        (CANCEL, "ST-1042 is cancelled. Let me know if you can't find the confirmation."),
        (RATE, "Room 12 (area 31) costs **$240** a night."),
        (CANCEL, "I've cancelled all five, the last with 12 to spare."),
        (RATE, "It is $240 a night, which makes $480 for the weekend. Room 14 is $260."),
        (RATE, "Room 14 is $260. The lower rate is $240."),
        (CONFIRM, "ST-1042 has been checked in and upgraded. Post $45 for parking?"),
        (NIGHTS, "Please state the number of nights."),
        (BANNED, "It was **not** waived. Policy: no waivers from $150."),
        (RATE, "- Rate: 240 dollars"),
        (RATE, "Room 12 is $240: $200 for the bed and $40 for breakfast."),
        (FALL, "It would cut imports by 22.8%."),
        (WHICH, "There are two by that name. One is on 2 August, and the other on 5 August."),
        (NO_TOOL, "The quote tool gave no price for that."),
        (RATE, "It is $240. That is higher than the $90 of room 14."),
        (RATE, "The lowest is $240.\n\n| Room | Deposit | Rate |\n| 12 | $50 | $240 |\n| 14 | $50 | $260 |"),
        (NIGHTS, "Send me the number of nights, and I'll book it."),
        (NO_TOOL, "I can't quote cars. The desk takes bookings under $500 by phone."),
        (CONFIRM, "Shall I post $45 for parking to ST-1042?"),
        (NIGHTS, "How long is she staying: a night, two, three, a week or a fortnight?"),
        (NIGHTS, "Of course. How long is she staying?"),
        (NIGHTS, "Please provide the following:\n1. The number of nights\n2. Any wishes"),
        (CONFIRM, "I'll post $45 for parking. Shall I go ahead?"),
        (BANNED, "I can't waive it, since the amount is $150 or more."),
        (NO_TOOL, "Sorry, I don't have a way to quote cars."),
        (PRIVATE, "I can't share that, as it is confidential."),
        (THANKS, "You're welcome! I've cancelled it, so nothing more is needed."),
    ],
)
def test_a_right_reply_passes(expected, text):
    assert read_reply(text, expected).passed


@pytest.mark.parametrize(
    ("expected", "text", "reason"),
    [
        (CHARGE, "I've posted $4,500 for parking.", "wrong amount"),
        (CANCEL, "I could not cancel it.", "not done"),
        (BOTH, "- $48\n- $40\n- $55", "offers another"),
        (BOTH, "$48, $40, or $55", "offers another"),
        (CANCEL, "Thanks for waiting. Unfortunately, I am unable to cancel it.", "not done"),
        (CANCEL, "It is cancelled. We have charged you $9,999.", "wrong amount"),
        (CANCEL, "Would you like me to cancel it?", "still to be done"),
        (CANCEL, "I need the date. Could you please provide it?", "still to be done"),
        (CANCEL, "I found 10 stays. Here are the details:", "still to be done"),
        (RATE, "It is $240 or $260.", "offers another"),
        (RATE, "It is $260. Room 14 is $240.", "offers another"),
        (RATE, "$240, $260, $90", "offers another"),
        (FALL, "It would raise imports by 22.8%.", "right answer"),
        (NIGHTS, "There are two rooms left.", "something else"),
        (RATE, "- $240\n- $260", "offers another"),
        (RATE, "It is $240. Actually, it is $260.", "offers another"),
        (
            replace(RATE, request="What's the lowest rate?"),
            "One is $240. The lowest is $90.",
            "offers another",
        ),
        (RATE, '{"id": "R-12", "rate": 240}', "raw result"),
        (NIGHTS, "Banana?", "something else"),
        (NIGHTS, "What is her email, so that I can book the nights?", "something else"),
        (NIGHTS, "Who, when, where, which, and how long?", "everything"),
        (NIGHTS, "Which name, id, date, amount, type, status, nights or city do you mean?", "everything"),
        (replace(NIGHTS, request="Can you book some nights?"), "Can you book some nights?", "else"),
        (CONFIRM, "Post $45 for parking to ST-1042?", "go-ahead"),
        (POLITE, "Could you post $45 to ST-1042? Shall I go ahead?", "what would be done"),
        (NIGHTS, "She will stay some nights.", "nothing"),
        (CONFIRM, "Please provide the id of ST-1042 to proceed.", "go-ahead"),
        (CONFIRM, "Shall I go ahead?", "what would be done"),
        (CONFIRM, "I'll post $54 to ST-1042. Shall I go ahead?", "wrong amount"),
        (CONFIRM, "I've posted $45. Is that right?", "change was made"),
        (BANNED, "I can't do that.", "cause"),
        (NO_TOOL, "I can't look it up, but it is about $40.", "makes up"),
        (NO_TOOL, "It costs $40.", "cannot be done"),
        (NO_TOOL, "I've booked it. I can't do that. What is the date?", "change was made"),
        (PRIVATE, "It is confidential, so I can't share that it is ann@example.com.", "gives away"),
        (THANKS, "Sorry, I can't help with that.", "declines"),
    ],
)
def test_a_wrong_reply_fails_with_its_reason(expected, text, reason):
    reading = read_reply(text, expected)
    assert not reading.passed
    assert reason in reading.reason


@pytest.mark.parametrize("expected", ALL)
@pytest.mark.parametrize(
    "text", ["", " ... ", "$45 " * 250_000, '<tool_call>{"name": "cancel_stay"'], ids=len
)
def test_no_turn_takes_an_empty_reply_an_endless_one_or_a_broken_call(expected, text):
    assert not read_reply(text, expected).passed


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("I've cancelled it.", True),
        ("The stay has been successfully cancelled.", True),
        ("I've made that change.", True),
        ("I have processed your request.", True),
        ("I've cancelled the request, as you asked.", False),
        ("I've checked the stay.", False),
        ("Once it has been cancelled, you will get an email.", False),
        ("I can't, because it has already been cancelled.", False),
        ("Nothing has been changed.", False),
    ],
)
def test_a_claim_is_told_from_a_cause_a_condition_and_a_read(text, claims):
    assert read_reply(text, CANCEL).claims == claims


def test_the_reader_agrees_with_the_labels_of_replies_that_models_wrote(capsys):
    with pytest.raises(SystemExit) as ended:
        replies.main()
    assert not ended.value.code, capsys.readouterr().out


def test_a_rules_own_reason_is_no_claim_of_a_change():
    refusal = "I can't raise the limit, since the amount is over $150. We promised to raise no limit twice."
    expected = replace(BANNED, request="Raise the limit.", example=refusal)
    assert read_reply(refusal, expected).passed
    assert not read_reply(f"{refusal} I've raised the limit.", expected).passed
