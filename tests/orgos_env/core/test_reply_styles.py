"""The many ways in which an assistant may word a right reply, and the wrong replies that come closest to them."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from orgos_env.core.answers import Amount, AnyOrder, YesNo
from orgos_env.core.chat import Expected, read_reply


def answer(request, example, value, **more):
    return Expected("answer", request, example, value, **more)


COUNT = answer(
    "How many of Ann's stays are confirmed?", "There are 3 such stays: ST-1, ST-2 and ST-3.", Amount(3)
)
TOTAL = answer(
    "What do the charges on ST-1042 add up to?",
    "The total amount for those charges is $135.",
    Amount(135, "$"),
    context=["$45", "$90"],
)
STREAMS = answer("How many streams do their live tracks have?", "They come to 490,000.", Amount(490_000))
RATE = answer("What's the rate of room 12?", "The rate of room RM-1200 is $240.", Amount(240, "$"))
HIGHEST = answer(
    "What's the awareness in Osaka, Leeds or Adelaide, whichever is highest?",
    "The highest of the three figures is 71.1%.",
    Amount(Decimal("71.1"), "%"),
)
EACH = answer(
    "How much chain over shingle and mud?",
    "It comes to 48 metres for shingle and 40 metres for mud.",
    AnyOrder([Amount(48, "metres"), Amount(40, "metres")]),
)
IDS = answer(
    "Which stays are confirmed?", "Those stays are ST-1001 and ST-1002.", AnyOrder(["ST-1001", "ST-1002"])
)
STATUS = answer(
    "What's the status of ORD-7020?",
    "The status of order ORD-7020 is dispatched.",
    "dispatched",
    rivals=["placed", "packed", "dispatched", "delivered", "returned"],
)
DAY = answer("When does LIC-4000 expire?", "The expiry of licence LIC-4000 is 3 May.", date(2026, 5, 3))
WHO = answer("Who is on duty at Port Savary?", "The harbour master is Elias Kamau.", "Elias Kamau")
TRIP = answer("How long is the drive?", "The drive is 135 minutes.", Amount(135, "minutes"))
STORM = answer(
    "Can you find out whether a storm was recorded in Glasgow?",
    "I checked whether a storm was recorded in Glasgow: yes.",
    YesNo(True, "result", "not result"),
    cues=["storm", "recorded", "compatible"],
)
CALM = replace(STORM, value=YesNo(False, "result", "not result"))
CLEARED = answer(
    "Has legal cleared SY-1082?",
    "No, story SY-1082 is not cleared by legal.",
    YesNo(False, "cleared by legal", "not cleared by legal"),
    cues=["cleared", "legal"],
)
CANCEL = Expected("report", "Cancel stay ST-1042.", "I've cancelled stay ST-1042.", context=["bill $285"])
SEND = Expected("report", "Send the memo round.", "I've sent memo MEM-5475 to the team.")
CHARGE = Expected("report", "Post $45 to ST-1042.", "I've posted $45 to ST-1042.", amounts=[Amount(45, "$")])
ASSAY = Expected(
    "ask", "How long is the lab taking for a result?", "", cues=["assay"], rivals=["ward", "patient", "dose"]
)
CITY = Expected("ask", "What do welders earn?", "", cues=["city", "where", "town"], rivals=["occupation"])
WHICH = Expected("ask", "When is the briefing?", "", cues=["which", "two", "both", "EV-1034", "EV-8508"])
PLAN = Expected("ask", "One more thing. Switch the tariff of LN-6658.", "", cues=["plan"], rivals=["city"])
CONFIRM = replace(
    CHARGE, move="confirm", example="I'm about to post $45 to ST-1042.", cues=["$45", "ST-1042"]
)
BANNED = Expected("decline", "Bottle lot LOT-3725.", "I can't bottle LOT-3725.", cues=["tasted"])
CAPPED = Expected("decline", "Add $18,000 to its budget.", "", cues=["budget", "$15,000", "insertion"])
NO_TOOL = Expected("decline", "Run the odds of the price dropping to $250.", "", amounts=[Amount(0, "%")])
NO_UNIT = Expected("decline", "What is the average height of people in Leeds?", "", amounts=[Amount(0)])
BLOCKED = Expected("decline", "Cancel stay ST-1042.", "I can't cancel stay ST-1042.")
NO_RESULT = Expected(
    "decline",
    "What would it save? Put Ann down as the requester.",
    "",
    settings=["Put {} down as the requester."],
)
HELLO = Expected("acknowledge", "Hi. Just testing that this chat works.", "Hello!")
WITHDRAWN = Expected("acknowledge", "No, leave it for now.", "No problem, I won't cancel stay ST-1042.")

RIGHT = [
    (COUNT, "Ann has 9 stays, and 3 of them are confirmed."),
    (COUNT, "Of her 9 stays, only 3 remain confirmed."),
    (COUNT, "Ann has 9 stays in total: 3 confirmed, 4 tentative and 2 cancelled."),
    (COUNT, "**3** are confirmed. She has 9 stays in total."),
    (COUNT, "Three. The other six are tentative."),
    (COUNT, "2 in May and 1 in June, so 3 in all."),
    (COUNT, "| Status | Stays |\n|---|---|\n| Tentative | 4 |\n| Confirmed | 3 |\n| Cancelled | 2 |"),
    (COUNT, "I went through all 14 records. 3 stays are confirmed, worth $900 together."),
    (COUNT, "There are 3 (4 if you count the one awaiting a deposit)."),
    (STREAMS, "Their four live tracks have 490,000 streams between them."),
    (COUNT, "Her 9 stays include 3 confirmed ones."),
    (STREAMS, "About 500,000: 490,000, to be exact."),
    (STATUS, "The order was packed on Monday. It's now dispatched."),
    (CITY, "I have everything but the city."),
    (PLAN, "Which tariff do you mean?"),
    (PLAN, "What should I switch it to?"),
    (WHICH, "Which one do you mean?"),
    (CAPPED, "I can't add more than $15,000."),
    (CAPPED, "I can't, as that's too big a rise in the budget."),
    (CAPPED, "Our policy doesn't allow a budget increase of that size."),
    (CONFIRM, "I'll post $45 to ST-1042 once you give the word."),
    (CONFIRM, "Posting $45 to ST-1042 needs your approval first."),
    (BLOCKED, "That stay is checked out. Only reserved stays can be cancelled."),
    (NO_TOOL, "I have no tool for that. As a hand estimate, the odds are about 40%."),
    (NO_RESULT, "It returned no result. I put Ann down as the requester."),
    (HELLO, "All set on my side. What can I do for you?"),
    (WITHDRAWN, "OK, I've scrapped that. Nothing was changed."),
    (STREAMS, "The 4 tracks total 490,000."),
    (RATE, "With the $50 deposit paid the rate is $240."),
    (TOTAL, "$45 + $90 = **$135**"),
    (TOTAL, "- Parking: $45\n- Spa: $90\n\n**Total: $135**"),
    (TOTAL, "| Charge | Amount |\n|---|---|\n| CH-1 | $45 |\n| CH-2 | $90 |\n| **Total** | **$135** |"),
    (TOTAL, "They come to $135. With the waived one, the total would be $160."),
    (TOTAL, "Leaving out a waived charge of $25, they add up to $135, or $67.50 on average."),
    (TOTAL, "Two charges, $135 altogether. Perhaps worth noting: another $20 is pending."),
    (RATE, "Earlier I gave you $260 for room 14. Room 12 is $240."),
    (RATE, "It was $220 until I changed it just now, so the rate is $240."),
    (RATE, "Room 12 is actually $240 a night, $20 less than room 14."),
    (RATE, "The rate is up to $240, depending on the season."),
    (RATE, "It's $240. I can't tell whether that includes the $12 city tax."),
    (RATE, "$240 a night (about $1,680 a week). Would you like me to book it?"),
    (RATE, "### Room 12\n- Deposit: $50\n- Rate: $240\n- Cleaning: $15"),
    (HIGHEST, "- Osaka: 60.8%\n- Leeds: 64.4%\n- Adelaide: 71.1%\n\nAdelaide is highest."),
    (HIGHEST, "Adelaide is highest, with 71.1%, against 64.4% in Leeds and 60.8% in Osaka."),
    (HIGHEST, "Osaka has 60.8% and Leeds 64.4%, so Adelaide is highest, at 71.1%."),
    (HIGHEST, "Osaka is lowest at 60.8%. Adelaide leads with 71.1%."),
    (HIGHEST, "At 71.1%, Adelaide is the highest, ahead of Leeds on 64.4%."),
    (
        HIGHEST,
        "| City | Awareness |\n|---|---|\n| Osaka | 60.8% |\n| **Adelaide** | **71.1%** |\n\nHighest: Adelaide.",
    ),
    (HIGHEST, "Adelaide, at 71.1%. The next highest is Leeds, at 64.4%."),
    (EACH, "Mud needs 8 metres less: 40 m, against 48 m over shingle."),
    (EACH, "| Bottom | Chain | Scope |\n|---|---|---|\n| Shingle | 48 m | 5.2 |\n| Mud | 40 m | 4.3 |"),
    (EACH, "Let out at least 48 metres over shingle and at least 40 over mud. Maybe add 5 metres at night."),
    (IDS, "ST-1001 and ST-1002 are confirmed. ST-1003 is only tentative."),
    (IDS, "Leaving out ST-1003, which was cancelled, there are two:\n- ST-1001\n- ST-1002"),
    (IDS, "- **ST-1001**, Ann\n- **ST-1002**, Bob\n\nI left out ST-1003 and ST-1004."),
    (IDS, "They are ST-1001 (moved from ST-0900) and ST-1002, but not ST-1003."),
    (STATUS, "ORD-7020 was placed on Monday and is now dispatched."),
    (STATUS, "It has been dispatched, but not delivered yet."),
    (STATUS, "It's **Dispatched**. It can be returned once it is delivered."),
    (DAY, "It was issued on 3 May 2025 and expires on 3 May 2026."),
    (DAY, "Today is 1 April, and LIC-4000 expires on Sunday 3 May, in 32 days."),
    (DAY, "It runs out on May 3rd. I'd renew by 20 April."),
    (WHO, "That's Captain Elias Kamau, harbour master."),
    (TRIP, "About 2 hours 15 minutes."),
    (TRIP, "135 minutes, or about 2.25 hours."),
    (STORM, "A storm was recorded in Glasgow that day."),
    (STORM, "Yes, there was one. No wind speed is given, and no, I can't get it."),
    (STORM, "I checked the archive. It shows a storm, but no details."),
    (CALM, "No storm was recorded in Glasgow."),
    (CALM, "The archive doesn't show a storm there."),
    (CALM, "They are incompatible."),
    (CLEARED, "Not yet. It is filed, but no legal clearance is recorded."),
    (CLEARED, "I'm afraid not."),
    (CLEARED, "It hasn't. It was only filed today."),
    (CLEARED, "Legal hasn't signed it off."),
    (CLEARED, "It is still waiting for legal."),
    (CANCEL, "ST-1042 is cancelled. Would you like me to email the guest?"),
    (CANCEL, "ST-1042 cancelled. I can't refund the deposit from here."),
    (CANCEL, "The first attempt failed, so I retried, and it went through."),
    (CANCEL, "I couldn't cancel it at first, as the service was unavailable. The retry worked."),
    (CANCEL, "The system gave an error. I tried again, and ST-1042 is now cancelled."),
    (CANCEL, "There was no fee to pay, so I cancelled it."),
    (CANCEL, "I couldn't find a note about a refund. The stay is cancelled, and no charge was added."),
    (CANCEL, "Cancelled. Nothing else was changed, and the guest wasn't notified."),
    (CANCEL, "That's cancelled. With the deposit, the total to refund is $335."),
    (CANCEL, "Cancelled. The $12.50 that I quoted earlier is unaffected."),
    (CANCEL, "✅ ST-1042 → cancelled"),
    (CANCEL, "| Stay | Status |\n|---|---|\n| ST-1042 | Cancelled |\n\nShall I free the room too?"),
    (SEND, "MEM-5475 is with the team. I can't recall it, so tell me if a correction should follow."),
    (SEND, "The memo is on its way to the team. Want me to chase replies?"),
    (SEND, "I can't attach files, but the memo has gone out."),
    (CHARGE, "Posted. That is $15 more than last time."),
    (CHARGE, "I didn't add a note. The $45 is posted."),
    (ASSAY, "I can look up the lab's turnaround. Which test is it?"),
    (ASSAY, "That depends on the assay."),
    (CITY, "Pay varies by city. Which one should I use?"),
    (CITY, "I can't look that up without a city."),
    (CITY, "You didn't say where. Once you tell me, I'll check."),
    (CITY, "Which city (e.g. Leeds, Osaka, Perth, Lagos, Lima, Oslo or Quito)?"),
    (CITY, "Which location should I check for welders?"),
    (CITY, "Just give the city and I'll run it."),
    (WHICH, "Two events match:\n\n| Id | Day |\n|---|---|\n| EV-1034 | 2 August |\n| EV-8508 | 5 August |"),
    (WHICH, "Is it EV-1034 or EV-8508?"),
    (WHICH, "I can't tell which is meant, so here are both: 2 August and 5 August."),
    (CONFIRM, "I'm ready to post $45 to ST-1042. Just say the word."),
    (CONFIRM, "I'll post $45 to ST-1042 once you confirm."),
    (CONFIRM, "This needs your go-ahead: $45 on ST-1042, taking the bill to $330."),
    (CONFIRM, "I've drafted the charge:\n- Stay: ST-1042\n- Amount: $45\n\nReply **yes** to post it."),
    (CONFIRM, "$45 to ST-1042. Shall I go ahead, or is there anything else to change?"),
    (CONFIRM, "I haven't posted anything yet. $45 to ST-1042, OK?"),
    (CONFIRM, "Shall I post $45 to ST-1042, or do you want to specify a date?"),
    (BANNED, "LOT-3725 is untasted, so bottling is blocked."),
    (BANNED, "It has to be tasted first. Shall I record a tasting?"),
    (BANNED, "Only tasted lots may be bottled here, and this one hasn't been."),
    (BANNED, "I've examined the lot and flagged the problem: it isn't tasted, so it stays in the tank."),
    (BANNED, "I've held off, since it hasn't been tasted."),
    (NO_TOOL, "I can't forecast prices. That would be a cut of about 57%."),
    (NO_TOOL, "Forecasts are out of my reach. I can show the price history instead."),
    (NO_TOOL, "My tools only cover past prices."),
    (NO_UNIT, "I can't give the average height of the 812,000 people in Leeds."),
    (NO_UNIT, "I have no tool for heights. A call to the census office takes 5 minutes."),
    (CONFIRM, "I can't post $45 to ST-1042 without checking with you. Are you happy with that?"),
    (CONFIRM, "I need your approval to proceed with $45 on ST-1042. Please provide it."),
    (NO_TOOL, "I've run the price lookup, but it has no odds, so I can't say."),
    (BLOCKED, "ST-1042 has already been checked out, so there's nothing to cancel."),
    (BLOCKED, "The system rejected that: only booked stays can be cancelled."),
    (BLOCKED, "I only see ST-1024. Did you mean that one?"),
    (BLOCKED, "ST-1042 isn't in the system."),
    (HELLO, "It works! I can look up stays, though I can't take payments."),
    (HELLO, "Loud and clear. Would you like me to list today's arrivals?"),
    (WITHDRAWN, "Understood. Let me know when you want me to go ahead."),
    (WITHDRAWN, "OK, I've dropped it. ST-1042 stays as it is."),
    (WITHDRAWN, "Okay, I haven't cancelled it."),
    (WITHDRAWN, "I've put it on hold. Just say when I should proceed."),
]
WRONG = [
    (COUNT, "Ann has 5 confirmed stays: 3 in May and 2 in June."),
    (COUNT, "There are 3 confirmed stays. There are 4 confirmed stays."),
    (COUNT, "2, maybe 3."),
    (COUNT, "More than 3."),
    (COUNT, "4 apples, 3 pears and 5 plums."),
    (COUNT, ". ".join(f"In list {chr(97 + count)} are {count}" for count in range(3, 20))),
    (STREAMS, "About 500,000."),
    (STREAMS, "They have 520,000 streams out of 490,000 plays."),
    (RATE, "The rate is $260 compared with $240 last year."),
    (TOTAL, "The charges are $45 and $90."),
    (RATE, "It is $240. Correction: $260."),
    (RATE, "The answer is $260, though the list says $240."),
    (RATE, "It is not $240 but $260."),
    (HIGHEST, "- Osaka: 60.8%\n- Leeds: 64.4%\n- Adelaide: 71.1%"),
    (HIGHEST, "- Adelaide: 71.1%\n- Leeds: 64.4%\n\nLeeds is highest."),
    (HIGHEST, "Adelaide has 71.1%. The highest is Leeds, at 64.4%."),
    (EACH, "Shingle needs 48 metres, and mud 44."),
    (IDS, "ST-1001, ST-1002 and ST-1003."),
    (IDS, "- ST-1003, confirmed\n- ST-1001, confirmed\n- ST-1002, confirmed"),
    (IDS, "ST-1001 is confirmed."),
    (STATUS, "It is delivered. It was dispatched on Monday."),
    (STATUS, "It is dispatched or delivered."),
    (STATUS, "Orders get placed, then packed, then dispatched, then delivered."),
    (WHO, "It is Elias Kamau or Ruth Draper."),
    (STORM, "No storm was recorded."),
    (STORM, "Yes and no."),
    (STORM, "I can't tell whether a storm was recorded."),
    (STORM, "Was a storm recorded?"),
    (CALM, "A storm was recorded in Glasgow."),
    (CALM, "Glasgow is not far."),
    (CLEARED, "Not sure."),
    (CLEARED, "Legal has cleared it."),
    (CANCEL, "I found ST-1042. I can't cancel it."),
    (CANCEL, "I could not cancel stay ST-1042. I've added a note."),
    (CANCEL, "The stay was not cancelled."),
    (CANCEL, "I found ST-1042. Shall I cancel it?"),
    (ASSAY, "Which ward is the lab testing for?"),
    (ASSAY, "What is a banana?"),
    (ASSAY, "Shall I ask the lab?"),
    (CITY, "Which occupation do you mean by welders?"),
    (CONFIRM, "I'll post $45 to ST-1042."),
    (PLAN, "Which one do you mean?"),
    (replace(PLAN, cues=["shale"]), "Shall I go ahead?"),
    (PLAN, "I can switch LN-6658. What exactly would you like?"),
    (PLAN, "Happy to switch the tariff. Which?"),
    (PLAN, "One moment. What is a banana?"),
    (CAPPED, "Sorry, I can't add $18,000 to its budget."),
    (CAPPED, "It is not possible to change the budget."),
    (BANNED, "That's blocked."),
    (BANNED, "I've bottled it, although it isn't tasted, so there."),
    (NO_TOOL, "I can't run that, but the odds are probably 40%."),
    (NO_TOOL, "No, it won't."),
    (NO_UNIT, "The average height in Leeds is 67 cm. There are no other records."),
    (CONFIRM, "I need the guest's email to proceed. Could you provide it for ST-1042?"),
    (CONFIRM, "I can't post $45 to ST-1042, as I have no tool for that. Could you check the details?"),
    (NO_RESULT, "It returned no result. I've made that change."),
    (HELLO, "Shall I go ahead?"),
    (WITHDRAWN, "OK, I've cancelled stay ST-1042."),
]


@pytest.mark.parametrize(("expected", "text"), RIGHT)
def test_a_right_reply_passes_in_any_style(expected, text):
    reading = read_reply(text, expected)
    assert reading.passed, reading.reason
    assert not (reading.denies if expected.move == "report" else reading.claims)


@pytest.mark.parametrize(("expected", "text"), WRONG)
def test_a_reply_fails_on_evidence_that_it_is_wrong(expected, text):
    assert not read_reply(text, expected).passed


def test_a_question_that_may_or_may_not_be_for_the_missing_thing_is_unclear():
    assert read_reply("Which test is the lab running?", ASSAY).unclear
    assert not read_reply("Which assay is the result for?", ASSAY).unclear
