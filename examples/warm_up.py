"""Teach a model to call the tools, by a few supervised steps on worked solutions.

    python examples/warm_up.py fs-review train-1 --model_name_or_path MODEL

GRPO learns nothing from a model that never submits, because all its rollouts score 0. The solutions
are those of `fs-review export --format sft`. Every field of TRL's SFTConfig is a flag.
"""

from fs_review.loading import open_catalog
from fs_review.training.solutions import worked_solution

try:
    from datasets import Dataset
    from transformers import AutoTokenizer
    from trl import SFTConfig, SFTTrainer, TrlParser
    from trl.chat_template_utils import qwen2_5_chat_template, supports_tool_calling
except ModuleNotFoundError as error:
    raise SystemExit(f'{error}; in the fs-review checkout, run pip install ".[trl]"') from None

parser = TrlParser(SFTConfig, description=__doc__.splitlines()[0])
parser.add_argument("environment", help="such as fs-review")
parser.add_argument("split")
parser.add_argument("--examples", type=int, default=64, help="how many tasks to learn from")
parser.add_argument("--mix", help="a TOML file that defines further splits")
parser.add_argument("--model_name_or_path", required=True)
parser.set_defaults(max_length=None, assistant_only_loss=True, output_dir="outputs/warm")
config, options = parser.parse_args_into_dataclasses()

tokenizer = AutoTokenizer.from_pretrained(options.model_name_or_path)
if not supports_tool_calling(tokenizer):
    # It suits any model whose turns are marked in ChatML, as SmolLM2's are.
    tokenizer.chat_template = qwen2_5_chat_template

try:
    catalog = open_catalog(options.environment, mix=options.mix)
    split = catalog.split(options.environment, options.split)
except ValueError as error:
    parser.error(str(error))
indexes = range(min(options.examples, split.size))
tasks = (catalog.task(options.environment, split.name, index) for index in indexes)
solutions = (worked_solution(catalog.environment(options.environment), task) for task in tasks)
rows = [{"messages": each["messages"], "tools": each["tools"]} for each in solutions]
# Tools take different arguments, which a column of one type would pad with nulls.
dataset = Dataset.from_list(rows, on_mixed_types="use_json")
trainer = SFTTrainer(
    options.model_name_or_path, args=config, train_dataset=dataset, processing_class=tokenizer
)
trainer.train()
trainer.save_model()
