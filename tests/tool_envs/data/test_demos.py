import json

import pytest
from trl import SFTConfig, SFTTrainer

from tests.support.lockers import LockerTools
from tests.support.scripted import scripted_model
from tool_envs import FACTORIES, make_dataset, make_demos, tool_schemas
from tool_envs.chat import answer_calls
from tool_envs.data.demos import conversation, demonstrations
from tool_envs.data.variety import Variety
from tool_envs.errors import UsageError


@pytest.mark.parametrize(("name", "cls"), FACTORIES.items())
def test_a_demo_solves_the_same_row_of_the_dataset_and_then_stops_calling(name, cls):
    options = {"difficulty": list(cls.env_class.simulator.difficulties), "seed": 4}
    for row, demo in zip(make_dataset(name, 26, **options), make_demos(name, 26, **options), strict=True):
        tools, (_, request, *turns, closing) = cls(), demo["messages"]
        assert request["content"] == tools.reset(**row)
        assert [answer for call in turns[::2] for answer in answer_calls(tools, call)] == turns[1::2]
        assert tools.get_reward() == 1
        assert closing.keys() == {"role", "content"}


def test_the_dataset_holds_messages_and_schemas_exactly():
    demos = make_demos(list(FACTORIES), 9)
    assert demos.column_names == ["messages", "tools"]
    assert json.dumps(list(demos)) == json.dumps([*map(conversation, demonstrations(list(FACTORIES), 9))])


def test_a_careless_demonstrator_gives_up_at_the_refusal_in_its_share_of_episodes():
    flawless, mixed = (list(demonstrations(LockerTools, 600, Variety(careless=share))) for share in (0, 0.7))
    careless = [demo["messages"] for demo, right in zip(mixed, flawless, strict=True) if demo != right]
    assert len(careless) / 600 == pytest.approx(0.7, abs=0.05)
    for *_, answer, closing in careless:
        assert json.loads(answer["content"])["error"] == "not_found"
        assert closing == {
            "role": "assistant",
            "content": "I could not open locker: there is no such locker.",
        }
    assert list(demonstrations(LockerTools, 20, Variety(careless=0.7))) == mixed[:20]


def test_carelessness_is_a_probability():
    with pytest.raises(UsageError, match="from 0 to 1"):
        make_demos(LockerTools, 1, careless=70)


def test_sft_trains_on_whole_demos_and_only_on_what_the_assistant_wrote(tmp_path):
    demos = make_demos(LockerTools, 2)
    model, tokenizer = scripted_model(demos["messages"], tool_schemas(LockerTools))
    config = SFTConfig(
        tmp_path, max_length=None, assistant_only_loss=True, use_cpu=True, bf16=False, report_to="none"
    )
    trainer = SFTTrainer(model, config, train_dataset=demos, processing_class=tokenizer)
    batch = trainer.data_collator([trainer.train_dataset[0]])
    seen = tokenizer.decode(batch["input_ids"][0])
    trained = tokenizer.decode(batch["labels"][batch["labels"] != -100])
    _, request, _, found, *_ = demos[0]["messages"]
    assert seen == tokenizer.apply_chat_template(
        demos[0]["messages"], tool_schemas(LockerTools), tokenize=False
    )
    assert all(part in trained for part in ('"find_parcel"', '"open_locker"', "I was able to open locker"))
    assert not any(part in trained for part in (request["content"], found["content"], "null"))
