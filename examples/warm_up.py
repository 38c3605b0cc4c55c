"""Teach a model to call the submit tool, by a few supervised steps on right answers.

    python examples/warm_up.py fs-review train --model_name_or_path MODEL --output_dir outputs/warm

GRPO learns nothing from a model that never submits, because all its rollouts score 0. Use levels
1 to 4: a level 5 answer cannot be told from its prompt. Every field of SFTConfig is a flag.
"""

import fs_review
from fs_review.integrations.grpo import grpo_inputs

try:
    from datasets import Dataset
    from transformers import AutoTokenizer
    from transformers.utils import get_json_schema
    from trl import SFTConfig, SFTTrainer, TrlParser
    from trl.chat_template_utils import qwen2_5_chat_template, supports_tool_calling
except ModuleNotFoundError as error:
    raise SystemExit(f'{error}; in the fs-review checkout, run pip install ".[trl]"') from None

SUBMIT_TOOLS = {"fs-review": "submit_findings", "spreadsheet-ops": "submit_report"}

parser = TrlParser(SFTConfig, description=__doc__.splitlines()[0])
parser.add_argument("environment", choices=list(SUBMIT_TOOLS))
parser.add_argument("split")
parser.add_argument("--model_name_or_path", required=True)
parser.add_argument("--examples", type=int, default=64, help="how many tasks to learn from")
parser.set_defaults(max_length=None, output_dir="outputs/warm")
config, options = parser.parse_args_into_dataclasses()

tokenizer = AutoTokenizer.from_pretrained(options.model_name_or_path)
if not supports_tool_calling(tokenizer):
    # It suits any model whose turns are marked in ChatML, as SmolLM2's are.
    tokenizer.chat_template = qwen2_5_chat_template

inputs = grpo_inputs(options.environment, options.split)
submit = SUBMIT_TOOLS[options.environment]
tools = [get_json_schema(getattr(inputs["environment_factory"](), submit))]


def demonstration(index: int) -> dict[str, str]:
    task = fs_review.load_task(options.environment, options.split, index)
    call = {"type": "function", "function": {"name": submit, "arguments": task.answer}}
    question = {"role": "user", "content": task.prompt}
    answer = {"role": "assistant", "content": "", "tool_calls": [call]}
    render = {"tools": tools, "tokenize": False}
    prompt = tokenizer.apply_chat_template([question], add_generation_prompt=True, **render)
    whole = tokenizer.apply_chat_template([question, answer], **render)
    return {"prompt": prompt, "completion": whole.removeprefix(prompt).rstrip()}


count = min(options.examples, len(inputs["train_dataset"]))
dataset = Dataset.from_list([demonstration(index) for index in range(count)])
trainer = SFTTrainer(
    options.model_name_or_path, args=config, train_dataset=dataset, processing_class=tokenizer
)
trainer.train()
trainer.save_model()
