from pathlib import Path

import pytest

from orgos_env.domains import starter
from tool_envs import OrgOSTools, factory, suite
from tool_envs.adapters.episodes import factory_at, sources_of
from tool_envs.errors import UsageError


def test_each_source_finds_its_simulator_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(starter("bike_shop"))
    mix = {"orgos": 2, "mine.toml": 1, "hotel.style2": 1, "tests.support.lockers:LockerTools": 1}
    names, sources = list(suite(list(mix))), sources_of(mix)
    monkeypatch.chdir(tmp_path.parent)
    assert [factory(sources[name]).env_class.simulator.name for name in names] == names


def test_a_set_is_named_by_its_members():
    assert sources_of("suite") == {name: name for name in suite()}


def test_a_class_cannot_be_sent_to_other_processes():
    with pytest.raises(UsageError, match="in text"):
        sources_of(OrgOSTools)


def test_each_source_finds_its_chat_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(starter("bike_shop"))
    sources = sources_of(["mine.toml", "hotel.style2", "hotel.chat"], chat=True)
    monkeypatch.chdir(tmp_path.parent)
    found = [factory_at(source).env_class.simulator.name for source in sources.values()]
    assert found == list(sources) == ["bike_shop.chat", "hotel.style2.chat", "hotel.chat"]
