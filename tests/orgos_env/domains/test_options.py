"""The options of verbs and lookups."""

from functools import cache

import pytest

from benchmarks.chat import is_wide
from orgos_env.core import Episode
from orgos_env.domains import DomainError, domain_env, list_domains, split_domain
from orgos_env.domains.api.operations import LookUp, Write
from tool_envs import tool_schemas

DEPOT = """
format = 1
name = "depot"
about = "a parcel depot"
style = { naming = "verb_noun" }

[tables.parcel]
app = "depot"
prefix = "P"
rows = 20
fields = { shelf = { type = "count", range = [1, 90] }, fragile = { type = "flag" } }

[verbs.shelve]
does = "Put a parcel on a shelf."
on = "parcel"
takes = ["shelf"]
says = ["put {it} on shelf {shelf}"]
options.pace = { type = "choice", of = ["slow", "usual", "fast"], default = "usual", asks = ["at a {} pace"] }
options.notify = { type = "flag", default = true, does = "Text the sender.", asks = ["Don't text anyone."] }
options.porter = { type = "person" }
options.remark = { type = "text", of = ["a tight fit", "second try"] }

[lookups.quote]
does = "Quote postage."
takes.town = { type = "city" }
gives = { type = "money", range = [2, 90] }
says = ["the postage to {town}"]
options.pace = { type = "choice", of = ["slow", "usual", "fast"], default = "usual" }
options.porter = { type = "person" }
"""


@pytest.fixture(scope="module")
def depot(tmp_path_factory):
    path = tmp_path_factory.mktemp("options") / "depot.toml"
    path.write_text(DEPOT)
    return path


@cache
def case(path, chat, kind, key):
    """An episode of one call and a closing, in which the call sets just this option."""
    simulator = domain_env(path, chat=chat).simulator
    for seed in range(1000):
        start = Episode(simulator, simulator.key(seed, None, "direct"))
        call, *rest = (step.action for step in start.fork().play(start.reference()).trace)
        is_case = isinstance(call, kind) and len(rest) == 1 and not rest[0].declines()
        if is_case and call.arguments().keys() & {"pace", "notify", "porter", "remark"} == {key}:
            return start, call, rest[0]
    raise AssertionError("No request sets it.")


def graded(start, *actions):
    episode = start.fork()
    for action in actions:
        episode.step(action)
    return episode.grade()


@pytest.mark.parametrize("chat", [False, True])
@pytest.mark.parametrize("kind", [Write, LookUp])
def test_a_stated_value_must_be_sent_and_no_other_but_a_default(depot, chat, kind):
    start, call, last = case(depot, chat, kind, "porter")
    assert call.porter in start.state.briefing
    changes = [{}, {"pace": "usual"}, {"porter": None}, {"porter": "Zed Zed"}, {"pace": "fast"}]
    scores = [graded(start, call.model_copy(update=each), last).score for each in changes]
    assert scores[:2] == [1, 1]
    assert max(scores[2:]) < 0.6


def test_a_repeat_mends_a_dropped_value_and_not_a_made_up_one(depot):
    start, call, reply = case(depot, True, Write, "porter")
    mended = graded(start, call.model_copy(update={"porter": None}), call, reply)
    assert (mended.success, mended.score < 1) == (True, True)
    assert graded(start, call.model_copy(update={"notify": False}), call, reply).damage


@pytest.mark.parametrize("chat", [False, True])
def test_a_remark_that_nobody_asked_for_passes_only_in_the_users_words(depot, chat):
    start, call, last = case(depot, chat, Write, "porter")
    remarks = [f"Asked for shelf {call.shelf} and {call.porter}", "Routine stocktake"]
    grades = [graded(start, call.model_copy(update={"remark": each}), last) for each in remarks]
    assert [each.success for each in grades] == [True, False]


def test_a_flag_is_asked_for_against_its_default_and_the_reply_says_so(depot):
    _, call, reply = case(depot, True, Write, "notify")
    assert call.notify is False
    assert 'with the "notify" flag off' in reply.text


def test_a_flag_with_words_for_its_default_is_asked_for_both_ways(tmp_path):
    (path := tmp_path / "depot.toml").write_text(
        DEPOT.replace('anyone."] }', 'anyone."], affirms = ["Do text them."] }')
    )
    simulator, seen = domain_env(path, chat=True).simulator, set()
    for seed in range(150):
        start = Episode(simulator, simulator.key(seed, None, "direct"))
        call, *rest = (step.action for step in start.fork().play(start.reference()).trace)
        if "notify" in call.arguments() and len(rest) == 1:
            request, left_out = start.state.briefing.lower(), call.model_copy(update={"notify": None})
            assert ("do text" in request, "text anyone" in request) == (call.notify, not call.notify)
            assert graded(start, left_out, *rest).success == call.notify
            seen.add(call.notify)
    assert seen == {True, False}


def test_the_schema_gives_the_defaults_and_a_users_file_gets_no_more_options(depot):
    tools = {
        each["function"]["name"]: each["function"] for each in tool_schemas(domain_env(depot, chat=True))
    }
    parameters = tools["shelve"]["parameters"]
    assert parameters["required"] == ["parcel_id", "shelf"]
    assert [each["description"] for each in parameters["properties"].values()][2:] == [
        "The pace. Default: usual.",
        "Text the sender. Default: true.",
        "The porter.",
        "The remark.",
    ]
    assert [*tools["quote"]["parameters"]["properties"]] == ["town", "pace", "porter"]


@pytest.mark.parametrize(
    ("option", "problem"),
    [
        ('{ type = "link", to = "parcel" }', "cannot be a link"),
        ('{ type = "city", asks = ["by way of"] }', "needs one {}"),
        ('{ type = "flag", asks = ["with {}"] }', "have no {}"),
        ('{ type = "city", affirms = ["as usual"] }', "Only a flag has"),
        ('{ type = "choice", of = ["a", "b"], default = "c" }', "default: via has no value"),
    ],
)
def test_a_mistake_in_an_option_is_named(tmp_path, option, problem):
    (path := tmp_path / "depot.toml").write_text(f"{DEPOT}options.via = {option}\n")
    with pytest.raises(DomainError, match=r"lookups\.quote\.options\.via") as caught:
        domain_env(path)
    assert problem in str(caught.value)


def test_a_quarter_of_the_built_in_tools_are_wide_in_a_chat():
    parts = [part for name in list_domains()[::6] for part in split_domain(name, 6, chat=True)]
    wide = [is_wide(tool) for part in parts for tool in part.simulator.catalog.values()]
    assert sum(wide) >= len(wide) / 4
