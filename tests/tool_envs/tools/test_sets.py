import pickle
import subprocess
import sys
from collections import Counter

import pytest

from orgos_env.domains import COMMON_TOOLS, domain_env, list_domains
from tests.support.own_domains import write_shop, write_tides
from tool_envs import FACTORIES, OrgOSTools, factory, make_dataset, suite
from tool_envs.errors import UsageError
from tool_envs.sampling import episode_keys, shares_of
from tool_envs.tools import simulator_of, tool_names


def test_the_two_sets_divide_the_built_in_domains():
    assert list(suite()) == list(suite("suite")) == list_domains(held_out=False)
    assert list(suite(held_out=True)) == list(suite("held_out")) == list_domains(held_out=True)
    assert list(FACTORIES) == ["orgos", "trial_audit", "workload"]


def test_names_files_and_other_simulators_mix(tmp_path):
    shop = write_shop(tmp_path)
    assert suite(["hotel", shop, "orgos"]) == {
        "hotel": factory(domain_env("hotel")),
        "bike_shop": factory(str(shop)),
        "orgos": OrgOSTools,
    }


def test_each_style_is_a_simulator_and_only_domains_have_styles():
    factories = suite(["hotel", "orgos"], styles=3)
    assert list(factories) == ["hotel", "hotel.style2", "hotel.style3", "orgos"]
    assert len(set(map(tool_names, factories.values()))) == 4
    assert factory("hotel.style3") is factories["hotel.style3"]


def test_parts_are_small_and_together_have_every_tool():
    own = [set(tool_names(part)).difference(COMMON_TOOLS) for part in suite("hotel", max_tools=6).values()]
    assert max(map(len, own)) == 6
    assert set(COMMON_TOOLS).union(*own) == set(tool_names("hotel"))


def test_a_set_names_its_chats_as_a_domain_does():
    both = suite(["held_out", "held_out.chat"])
    assert both == suite("held_out") | suite("held_out", chat=True)


def test_a_chat_or_a_style_is_split_by_its_name_but_a_part_is_not():
    assert suite("hotel.chat", max_tools=6) == suite("hotel", chat=True, max_tools=6)
    assert suite(["hotel", "hotel.style2"], max_tools=6) == suite("hotel", styles=2, max_tools=6)
    with pytest.raises(UsageError, match="Name its domain, hotel, or drop max_tools"):
        suite("hotel.tools6.part1", max_tools=4)


def test_a_sets_members_share_its_weight():
    weights = {simulator_of(each).name: weight for each, weight in shares_of({"suite": 3, "orgos": 1})}
    assert weights == {**dict.fromkeys(suite(), 3 / len(suite())), "orgos": 1}


def test_factories_pickle_into_a_process_that_lacks_the_file(tmp_path):
    shop = write_shop(tmp_path)
    factories = suite(["hotel", shop], styles=2, max_tools=9)
    pickled = pickle.dumps(factories)
    shop.unlink()
    code = "import pickle, sys; print([f().reset(seed=1, task='act', difficulty='direct') for f in pickle.load(sys.stdin.buffer).values()])"  # noqa: E501
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickled).decode()
    assert printed.strip() == str(
        [f().reset(seed=1, task="act", difficulty="direct") for f in factories.values()]
    )


def test_a_domain_brings_its_system_prompt_unless_it_is_configured():
    prompts = [
        make_dataset(env, 1, difficulty="direct")[0]["prompt"][0]["content"]
        for env in ("hotel", factory("hotel").configure(system_prompt="Hurry."))
    ]
    assert "call close_request" in prompts[0]
    assert prompts[1] == "Hurry."


def test_a_domain_without_medium_plays_its_nearest_by_default_and_is_skipped_if_medium_is_asked_for(tmp_path):
    tides = write_tides(tmp_path)
    tools = factory(tides)()
    tools.reset(seed=0)
    assert tools.env.episode.key[1:3] == ("answer", "easy")

    def cells(**options):
        return {(key.env, key.difficulty) for key in episode_keys([tides, "orgos"], 20, **options)}

    assert cells() == {("tides", "easy"), ("orgos", "medium")}
    assert cells(difficulty="medium") == {("orgos", "medium")}
    with pytest.raises(
        UsageError, match=r"tides does not offer .* 'medium'. Choose a difficulty from: direct"
    ):
        episode_keys(tides, 1, difficulty="medium")


def test_domains_start_on_different_tasks_so_that_a_small_dataset_has_many():
    firsts = {}
    for key in episode_keys(suite("hotel", styles=6), 60, difficulty="direct"):
        firsts.setdefault(key.env, key.task)
    assert Counter(firsts.values()) == dict.fromkeys(simulator_of("hotel").tasks, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"names": "hotle"}, "Did you mean hotel?"),
        ({"names": "missing.toml"}, "'missing.toml': It cannot be read"),
        ({"names": []}, "names no simulator"),
        ({"names": ["hotel", "suite"]}, "hotel twice"),
        ({"names": "hotel", "held_out": True}, "either names or held_out"),
        ({"names": "hotel", "styles": 0}, "styles must be"),
        ({"names": "hotel", "styles": 7}, "from 1 to 6"),
        ({"names": "hotel", "max_tools": 0}, "max_tools must be"),
        ({"names": "orgos", "max_tools": 6}, "apply to domains"),
    ],
)
def test_a_mistake_names_its_cause(arguments, cause):
    with pytest.raises(UsageError, match=cause):
        suite(**arguments)


@pytest.mark.parametrize("name", ["suite", "suite.chat"])
def test_a_set_is_refused_where_one_simulator_is_needed(name):
    with pytest.raises(UsageError, match=f"{name} is a set"):
        factory(name)
