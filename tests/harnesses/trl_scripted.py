"""The real GRPOTrainer on a tiny random model whose sampling is replaced by the plays.

test_trl.py runs this in the virtual environment that holds TRL.
"""

import os
import pickle

from transformers.utils import get_json_schema
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template
from trl.experimental.openreward import OpenRewardSpec

import fs_review.catalog
from fs_review.integrations.grpo import grpo_inputs
from tests import toy
from tests.harnesses.plays import ENVIRONMENTS, WITH_TOY, tool_plays, tool_plays_of, with_cut_off
from tests.harnesses.scripted import CutOff, as_text
from tests.harnesses.small_model import small_model, small_tokenizer

fs_review.catalog.built_in = toy.environments


TOKENIZER = small_tokenizer(qwen2_5_chat_template)


class ScriptedTrainer(GRPOTrainer):
    plays = ()

    def _generate_single_turn(self, prompt_ids, *_, **__):
        completions = []
        for position, ids in enumerate(prompt_ids):
            text = TOKENIZER.decode(ids)
            turn = text.count("<|im_start|>assistant") - 1
            # Rollouts drop out of the batch as they end, so each opens with its own number.
            number = int(text.split("assistant\nPlay ")[1].split(".")[0]) if turn else position
            reply = f"Play {number}.\n{as_text(self.plays[number].turn(turn))}<|im_end|>"
            completions.append(TOKENIZER.encode(reply)[: self.max_completion_length])
        return completions, None, None


def train_one_step(inputs, index, plays):
    """The rewards that TRL saw, and the norm of its gradient."""
    turns = [[turn for turn in play.turns if not isinstance(turn, CutOff)] for play in plays]
    longest = max(len(TOKENIZER.encode("".join(map(as_text, each)))) for each in turns)
    config = GRPOConfig(
        output_dir="outputs",
        use_cpu=True,
        bf16=False,
        max_steps=1,
        num_generations=len(plays),
        per_device_train_batch_size=1,
        gradient_accumulation_steps=len(plays),
        max_completion_length=longest + 600,
        logging_steps=1,
        save_strategy="no",
    )
    seen = []

    def recorded(**columns):
        seen.extend(inputs["reward_funcs"](**columns))
        return seen

    chosen = {"train_dataset": inputs["train_dataset"].select([index]), "reward_funcs": recorded}
    trainer = ScriptedTrainer(
        small_model(TOKENIZER), args=config, processing_class=TOKENIZER, **(inputs | chosen)
    )
    trainer.plays = plays
    trainer.train()
    return seen, trainer.state.log_history[0]["grad_norm"]


def served_inputs(environment, split):
    spec = OpenRewardSpec(os.environ["OPENREWARD_SESSION_URL"], env_name=environment, split=split)
    return {
        "train_dataset": spec.train_dataset,
        "environment_factory": spec.environment_factory,
        "reward_funcs": lambda environments, **_: [each.reward or 0.0 for each in environments],
    }


def check_curriculum():
    """It climbs on what TRL pays, and each row is shown its own level's tools."""
    curriculum = fs_review.Curriculum("fs-review")
    inputs = grpo_inputs("fs-review", curriculum)
    for index in range(150):
        row = inputs["train_dataset"][index]
        group = [inputs["environment_factory"][row["environment"]]() for _ in range(8)]
        for rollout in group:
            rollout.reset(**row)
            rollout.submit_findings(**rollout.task.answer)
        assert hasattr(rollout, "read_section") == bool(rollout.task.working_tools)
        assert inputs["reward_funcs"](environments=group) == [1] * 8
        if rollout.task.working_tools:
            return print("checked the curriculum")
    raise AssertionError(curriculum.state)


def pickled_inputs(environment, split):
    return pickle.loads(pickle.dumps(grpo_inputs(environment, split)))


def as_shown(task):
    """OpenRewardSpec sends back a call that lacks an outermost field, even an optional one."""
    blanks = dict.fromkeys(task.submit_tool.input_schema["required"], "")
    plays = tool_plays_of(task)
    for turn in (turn for play in plays for turn in play.turns if isinstance(turn, list)):
        turn[:] = [(name, blanks | a if isinstance(a, dict) else a) for name, a in turn]
    return plays


def check_each_play(environment, make_inputs, plays_of):
    dealt = tool_plays(environment)
    index = [play.name for play in dealt].index("wrong")
    plays = plays_of(dealt[index].task)
    rewards, norm = train_one_step(make_inputs(environment, "test-1"), index, plays)
    assert rewards == [play.reward for play in plays], (environment, make_inputs, rewards)
    assert norm > 0
    print(f"checked {environment} through {make_inputs.__name__}")


def check_schemas(environment, split):
    rollout = grpo_inputs(environment, split)["environment_factory"]()
    for tool in fs_review.load_task(environment, split, 0).tools:
        schema = get_json_schema(getattr(rollout, tool.name))["function"]["parameters"]
        assert schema.get("required", []) == tool.schema["required"]
        assert {name: field["type"] for name, field in schema["properties"].items()} == {
            name: field["type"] for name, field in tool.input_schema["properties"].items()
        }


if __name__ == "__main__":
    for name in WITH_TOY:
        check_each_play(name, pickled_inputs, with_cut_off)
        check_schemas(name, "test-1")
    for name in ENVIRONMENTS:
        check_each_play(name, served_inputs, as_shown)
        check_schemas(name, "test-5")
    check_curriculum()
    assert not toy.still_open
