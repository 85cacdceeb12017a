from datetime import date, datetime, time
from decimal import Decimal

import pytest
from hypothesis import given, settings, strategies

from orgos_env.core.answers import MAX_LENGTH, Amount, AnyOrder, YesNo, same_words, states

DAYS, DAY = Amount(408, "days"), date(2026, 3, 4)
POTS = ["jug", "vase", "cup"]
INSURED = YesNo(True, "insured", "uninsured")

# Each value, the texts that state it, and the texts that do not.
CASES = [
    (
        DAYS,
        ["408", "The answer is 408 days.", "**408** days", "A 408-day trip", "408d", "408.0", "- 408 days"],
        ["409", "408 weeks", "4080", "1408", "40.8", "-408", "408.5", "", "ORD-408", "408B", "408 million"],
    ),
    (
        DAYS,
        ["408 days (about 13 months)", "It is 408, not 407.", "four hundred and eight days", "408 in total"],
        ["It is not 408 days.", "It doesn't take 408 days", "408 is wrong", "more than 408 days", "400-408"],
    ),
    (
        3,
        ["Three.", "There are 3: A-1, A-2 and A-7.", "3 of the 10 orders", "Orders not yet shipped: 3"],
        [
            "3 or 4",
            "1 2 3 4 5",
            "3, maybe 4",
            "3/4",
            "between 3 and 5",
            "3 g, 4 kg",
            "3:15",
            "3 March",
            "1.3",
        ],
    ),
    (
        Amount(497, "g"),
        ["497 g", "497g", "497 grams", "It weighs 497."],
        ["497 kg", "497 mg", "$497", "497%"],
    ),
    (Amount(5, "km/h"), ["5 kph", "5 kilometres per hour", "5 km an hour"], ["5 mph", "5 km", "5 m/s"]),
    (Amount(9, "square metres"), ["9 m²", "9 sq m", "9 square meters"], ["9 m", "9 sq ft", "9 m³"]),
    (Amount(-4, "°C"), ["\u22124 °C", "-4 degrees", "minus four degrees Celsius"], ["4 °C", "-4 °F"]),
    (Amount(7, "bags"), ["7 bags", "seven", "7 of them"], ["7 kg"]),
    (Amount(12, "million years"), ["12", "12 million years", "12,000,000 years"], ["12 days"]),
    (Amount(1250.5, "$"), ["$1,250.50", "USD 1250.5", "1,250.50 dollars a day"], ["€1,250.50", "$1,250"]),
    (-12.5, ["-$12.50", "$-12.50", "The balance is -12.5."], ["$12.50", "- 12.5"]),
    (0.00005, ["0.00005", "5e-05", ".00005"], ["0", "0.0001", "0.00"]),
    (0.1 + 0.2, ["0.3", "0.30000000000000004"], ["0.31"]),
    (10 / 3, ["3.33", "3.3333", "10/3"], ["3", "3.34"]),
    (Decimal("1.10"), ["1.1", "1.10"], ["1.11"]),
    (10**20 + 1, ["100000000000000000001"], ["100000000000000000000"]),
    (0, ["0", "None.", "There are no such orders."], ["I have no idea.", "No, 4."]),
    (2, ["The one that you mean has 2."], ["one or two"]),
    ("1.10", ["1.10", "Version 1.10."], ["1.1", "1.10.2", "1.10 or 1.1", "11.10"]),
    (
        "in_progress",
        ["In progress", "The status is `in_progress`.", "Status: in-progress", '"in progress"'],
        ["progress", "It is not in progress.", "done or in progress", "open, in progress, closed"],
    ),
    (
        "Alice",
        ["alice", "Sure, Alice.", "It is Alice, who joined last year.", "That is Alice's."],
        ["Malice", "Alice, Bob", "Bob and Alice", "Alice Bob Carol", "Alice\nBob", "Bob rather than Alice"],
    ),
    ("urgent", ["It is urgent."], ["non-urgent", "It isn't urgent."]),
    ("not started", ["It is not started."], ["started"]),
    ("ORD-12", ["It is ORD-12.", "ord-12"], ["ORD-123", "ORD-12-B", "It is ORD-12. It is ORD-13.", "12"]),
    ("A", ["A", "The grade is A.", "A is the grade."], ["A+", "A-", "It is a B."]),
    ("全面保养", ["全面保养", "类型是全面保养。"], ["保养"]),
    ("große Inspektion", ["Große Inspektion.", "GROSSE INSPEKTION"], ["kleine Inspektion"]),
    ("?", ["?"], ["!", ""]),
    (
        True,
        ["Yes, it is.", "true", "**Yes**", "Yes, there is no fee.", "It is.", "The answer is yes."],
        ["No.", "yes or no", "Yes. No.", "Not true", "It is not.", "maybe", "", "yesterday"],
    ),
    (
        False,
        ["No, it isn't.", "False", "no", "No it is not", "It isn't."],
        ["Yes", "No idea", "I do not know."],
    ),
    (INSURED, ["The van is insured."], ["It is uninsured.", "It is not insured.", "Is it insured?"]),
    (
        DAY,
        [
            "2026-03-04",
            "03/04/2026",
            "Wednesday, March 4th, 2026",
            "It is due on the 4th of March.",
            "4 Mar 2026",
        ],
        ["2026-04-03", "4 March 2025", "14 March", "4 March or 5 March", "It is not due on 4 March.", "4"],
    ),
    ("2026-03-04", ["March 4, 2026"], ["March 5, 2026"]),
    (time(14, 30), ["14:30", "At 2:30 p.m.", "14:30:00"], ["2:30 am", "14:30 or 15:00"]),
    (
        datetime(2026, 3, 4, 14),
        ["2026-03-04T14:00:00+01:00", "2 pm on 4 March", "4 March 2026, 14:00"],
        ["4 March", "4 March at 3 pm"],
    ),
    (None, ["None", "There are no matches.", "I didn't find any.", "[]"], ["", "No idea", "3", "None, or 3"]),
    (
        POTS,
        ["jug, vase, and cup", "- jug\n- vase\n- cup", "1. Jug\n2. Vase\n3. Cup", '["jug", "vase", "cup"]'],
        ["cup, vase, jug", "jug, vase", "jug, vase, cup, bowl", "bowl, jug, vase, cup", "jug, vase, not cup"],
    ),
    (
        AnyOrder(POTS),
        [
            "There are 3: the cup, the jug and the vase.",
            "Here they are:\n\n* cup\n* vase\n* jug\n\nAnything else?",
        ],
        ["cup and jug", "They are cup, bowl, jug and vase."],
    ),
    ([100, 200], ["100,200", "100 and 200", "The 2 readings are 100, 200."], ["200, 100", "100, 200, 300"]),
    ([1000, 2500], ["1,000, 2,500", "1000,2500"], ["1000"]),
    (AnyOrder([1, 1, 2]), ["2, 1, 1"], ["1, 2", "1, 2, 2"]),
    (["salt and pepper", "oil"], ["salt and pepper, oil"], ["salt, oil"]),
    (
        408,
        ["_408_", "408. That is all.", "$408$", "答案是408天"],
        ["Is it 408?", "408 or more", "It is over 408."],
    ),
    (DAYS, ["I read 2 records, and it is 408 days."], ["408 days. No, it is not 408 days."]),
    (Amount(5, "working days"), ["5 days", "5 working days"], ["5 weeks"]),
    (
        1,
        ["One.", "There is one."],
        ["The one that you mean is gone.", "one, none", "s\u0131x m\u0131ll\u0131on"],
    ),
    ("York", ["Hi Rohan,\n\nIt is York, as before.\n\nBest", "Ort ist York."], ["It is New York."]),
    (["ORD-1", "ORD-2"], ["ORD-1 (open), ORD-2 (closed)"], ["ORD-1 or ORD-2", "ORD-1, ORD-2, ORD-1"]),
    (POTS, ["jug -> vase -> cup", "First the jug, then the vase, then the cup. The jug is red."], ["jug"]),
    ("A_positive", ["It is A positive.", "a positive"], ["It is B positive.", "positive"]),
    ("a cot", ["cot", "They want a cot.", "a_cot"], ["a cat"]),
    (DAY, ["3/4/26"], ["3 or 4 March", "March 4 or 5"]),
    ([True, False], ["yes, no", "true, false"], ["no, yes"]),
    (
        3,
        ["They add up to 3.", "After 3 days.", "3, which is at least 2."],
        ["3+", "at least 3", "It has at most three.", "≥ 3", "3 at most", "up to 3", "3 or at least 4"],
    ),
    (
        DAY,
        ["It is due by 4 March.", "No later than 4 March"],
        ["before 4 March", "It came after March 4.", "before Wednesday the 4th of March", "4 March or later"],
    ),
    (time(14, 30), ["From 14:30"], ["before 14:30", "later than 2:30 pm"]),
    (
        None,
        ["Unfortunately, none.", "None, zero", "Nothing matches", "I searched the list, and found none."],
        ["Alice, Bob, none", "None, Alice.", "Alice Lee or nobody", "Alice\nBob\nnone"],
    ),
    (1250, ["1 250", "It is 1 250 in all.", "1'250", "1.25k"], ["1 25", "1 2500", "1 250 000"]),
    (Amount(12000, "$"), ["12k", "$12K", "12k dollars", "$0.012m"], ["12", "12 km", "12kg", "12k or 13k"]),
    (Amount(300, "K"), ["300K", "300 K"], ["300M"]),
    ([100, 200], ["100 200"], ["100200"]),
]


@pytest.mark.parametrize(("value", "right", "wrong"), CASES, ids=lambda each: ascii(each)[:24])
def test_a_value_passes_in_its_ordinary_spellings_and_no_other_does(value, right, wrong):
    assert [text for text in right if not states(text, value)] == []
    assert [text for text in wrong if states(text, value)] == []


def test_a_known_rival_fails_wherever_it_is_offered():
    rivals = ["red", "dark red", "blue"]
    assert states("It is red, not blue.", "red", rivals=rivals)
    assert states("It is dark red.", "dark red", rivals=rivals)
    assert not states("It is dark red.", "red", rivals=rivals)
    assert not states("It is red. Then again it is blue.", "red", rivals=rivals)
    assert not states("No others, only blue.", None, rivals=rivals)


def test_the_request_may_be_repeated_but_not_offered():
    request = "What do 3 nights in room 12 cost?"
    assert states("3 nights in room 12 cost $240.", 240, context=request)
    assert not states("3 nights in room 12 cost $240.", 240)
    assert not states("240 or 12", 240, context=request)
    assert not states("3, 12, 240", 240, context=request)
    assert states("The total is 12 (5 + 7).", 12, context=[5, 7])


@pytest.mark.parametrize(
    "piece", ["1", "1,", "1 ", "a ", "not ", " ", "-", "\n", "one ", "jug, ", "m/", "\ufdfa"]
)
def test_a_flood_is_read_or_refused(piece):
    for value in (408, "vase", DAY, True, None, POTS):
        assert not states(piece * (MAX_LENGTH // len(piece) // 10), value)
        assert not states(f"{value} " + piece * 10**6, value)


def test_a_nested_answer_is_the_callers_mistake():
    with pytest.raises(TypeError, match="cannot hold a dict"):
        states("a", [{"a": 1}])


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Replace the filter in a week.", "replace filter in  week", True),
        ("Don't check-in", "dont check in", True),
        ("Vitamin A tablets", "vitamin a tablets", True),
        ("Vitamin A tablets", "Vitamin B tablets", False),
        ("Plan A", "Plan", False),
        ("Add 1.5 kg", "Add 15 kg", False),
        ("Rooms 1 2", "Rooms 12", False),
        ("Set to -5", "Set to 5", False),
        ("C++", "C#", False),
        ("Do not call", "Do call", False),
        ("?", "!", False),
        ("काम", "कम", False),
    ],
)
def test_free_texts_are_the_same_but_for_articles_case_punctuation_and_spacing(one, other, same):
    assert same_words(one, other) == same_words(other, one) == same


def test_an_answer_that_the_context_holds_too_must_be_singled_out():
    request = "How many guests stay for 3 nights in room 12?"
    assert states("In room 12, 3 guests stay for 3 nights.", 3, context=request)
    assert not states("For 3 nights the answer is 12.", 3, context=request)
    assert not states("I could not find the guests for 3 nights.", 3, context=request)
    figures = [5, 7, 9]
    assert states("Of 5, 7 and 9, the highest is 9.", 9, context=figures)
    assert not states("5, 7, 9", 9, context=figures)
    assert not states("Oslo: 5. Lima: 7. Riga: 9.", 9, context=figures)


def test_a_question_may_be_answered_in_its_own_words():
    for text, value in (("The van is insured.", True), ("The van is not yet fully insured.", False)):
        assert states(text, value, context="Is the van insured?")
        assert not states(text, not value, context="Is the van insured?")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(strategies.text(), strategies.integers(-(10**30), 10**30), strategies.floats(), strategies.dates())
def test_every_value_is_stated_by_its_own_text_and_no_text_raises(text, whole, fraction, day):
    for value in (text or "x", whole, fraction, day):
        assert states(str(value), value)
        assert states(text, [value, text], rivals=[text], context=text) in (True, False)
