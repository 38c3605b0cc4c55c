"""The real GRPOTrainer on a tiny random model whose sampling is replaced by the plays.

test_trl.py runs this in the virtual environment that holds TRL.
"""

import json
import os
import pickle

from tokenizers import ByteLevelBPETokenizer
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from transformers.utils import get_json_schema
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template
from trl.experimental.openreward import OpenRewardSpec

import fs_review.catalog
from fs_review.integrations.grpo import grpo_inputs
from tests import toy
from tests.harnesses.plays import ENVIRONMENTS, WITH_TOY, tool_plays, tool_plays_of, with_cut_off
from tests.harnesses.scripted import CutOff

fs_review.catalog.built_in = toy.environments
LONGEST = 2**13


def small_tokenizer():
    """A real model's vocabulary would make the logits the slowest part of the run."""
    tasks = [play.task for name in ENVIRONMENTS for play in tool_plays(name, "test-1")]
    learner = ByteLevelBPETokenizer()
    learner.train_from_iterator(
        [text for task in tasks for text in (task.prompt, json.dumps(task.answer))],
        vocab_size=3000,
        show_progress=False,
        special_tokens=["<|im_start|>", "<|im_end|>", "<|pad|>"],
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=learner._tokenizer,
        eos_token="<|im_end|>",
        pad_token="<|pad|>",
        chat_template=qwen2_5_chat_template,
    )


TOKENIZER = small_tokenizer()


def as_text(turn):
    if isinstance(turn, CutOff):
        return as_text(turn.turn) + " ~" * LONGEST
    if isinstance(turn, str):
        return turn
    calls = (json.dumps({"name": name, "arguments": arguments}) for name, arguments in turn)
    return "\n".join(f"<tool_call>\n{call}\n</tool_call>" for call in calls)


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
            completions.append(TOKENIZER.encode(reply)[:LONGEST])
        return completions, None, None


def train_one_step(inputs, index, plays):
    """The rewards that TRL saw, and the norm of its gradient."""
    shape = LlamaConfig(
        vocab_size=len(TOKENIZER),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        max_position_embeddings=2**15,
    )
    config = GRPOConfig(
        output_dir="outputs",
        use_cpu=True,
        bf16=False,
        max_steps=1,
        num_generations=len(plays),
        per_device_train_batch_size=1,
        gradient_accumulation_steps=len(plays),
        max_completion_length=LONGEST,
        logging_steps=1,
        save_strategy="no",
    )
    seen = []

    def recorded(**columns):
        seen.extend(inputs["reward_funcs"](**columns))
        return seen

    chosen = {"train_dataset": inputs["train_dataset"].select([index]), "reward_funcs": recorded}
    trainer = ScriptedTrainer(
        LlamaForCausalLM(shape), args=config, processing_class=TOKENIZER, **(inputs | chosen)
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


def pickled_inputs(environment, split):
    return pickle.loads(pickle.dumps(grpo_inputs(environment, split)))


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
        check_each_play(name, served_inputs, tool_plays_of)
        check_schemas(name, "test-5")
    assert not toy.still_open
