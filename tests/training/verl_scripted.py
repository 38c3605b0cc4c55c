"""verl's own dataset class, agent loops and reward manager, with scripted sampling.

test_exports.py runs this in the virtual environment that holds verl, beside the exported files.
"""

import asyncio
import json
from pathlib import Path

import numpy as np
import torch
import verl
from hydra import compose, initialize_config_dir
from verl.experimental.agent_loop.agent_loop import DictConfigWrap, ToolListWrap
from verl.experimental.agent_loop.single_turn_agent_loop import SingleTurnAgentLoop
from verl.experimental.agent_loop.tool_agent_loop import ToolAgentLoop
from verl.tools.tool_registry import load_all_tools
from verl.trainer.ppo.reward import load_reward_manager
from verl.utils.dataset.rl_dataset import RLHFDataset
from verl.workers.rollout.replica import TokenOutput

from fs_review import task_from_spec
from tests.harnesses.plays import text_plays_of, tool_plays_of
from tests.harnesses.scripted import as_text
from tests.harnesses.small_model import small_tokenizer

# Those of docs/training.md.
SETTINGS = [
    "reward.custom_reward_function.path=pkg://fs_review.integrations.verl",
    "actor_rollout_ref.rollout.multi_turn.tool_config_path=tools.yaml",
    "actor_rollout_ref.rollout.multi_turn.max_tool_response_length=100000",
    "actor_rollout_ref.rollout.multi_turn.max_parallel_calls=100",
    "data.max_prompt_length=16384",
    "data.max_response_length=16384",
]
TOKENIZER = small_tokenizer(
    "{% if tools %}{{ tools | tojson }}{% endif %}"
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
with initialize_config_dir(str(Path(verl.__file__).parent / "trainer/config"), version_base=None):
    CONFIG = compose("ppo_trainer", SETTINGS)
TOOLS = load_all_tools(CONFIG.actor_rollout_ref.rollout.multi_turn.tool_config_path, None)


class Sampler:
    def __init__(self, play):
        self.play, self.asked = play, 0

    async def generate(self, **_):
        text, self.asked = as_text(self.play.turn(self.asked)), self.asked + 1
        return TokenOutput(token_ids=TOKENIZER.encode(f"{text}<|im_end|>"))


async def reward_of(row, play):
    loop = {"tool_agent": ToolAgentLoop, "single_turn_agent": SingleTurnAgentLoop}[
        row["agent_name"]
    ]
    agent = loop(
        *(DictConfigWrap(CONFIG), Sampler(play), TOKENIZER, None, RLHFDataset),
        data_config=DictConfigWrap(CONFIG.data),
        tools=ToolListWrap(TOOLS),
    )
    output = await agent.run({}, **row)
    ids = torch.tensor([output.response_ids])
    columns = {name: row[name] for name in ("data_source", "reward_model", "extra_info")}
    columns["tool_extra_fields"] = output.extra_fields
    batch = verl.DataProto.from_dict(
        {"responses": ids, "attention_mask": torch.ones_like(ids)},
        {name: np.array([value], dtype=object) for name, value in columns.items()},
    )
    return (await load_reward_manager(CONFIG, TOKENIZER).run_single(batch))["reward_score"]


async def main():
    dataset = RLHFDataset(["fs-review.parquet", "fs-audit.parquet"], TOKENIZER, CONFIG.data)
    for index in range(len(dataset)):
        task = task_from_spec(json.loads(dataset[index]["reward_model"]["ground_truth"]))
        assert dataset[index]["raw_prompt"] == [{"role": "user", "content": task.prompt}]
        # A single turn brings no correction.
        plays = tool_plays_of(task) if task.working_tools else text_plays_of(task)[:4]
        for play in plays:
            assert await reward_of(dataset[index], play) == play.reward, play.name
        print(f"checked {task.spec}")


asyncio.run(main())
