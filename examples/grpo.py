"""Train a model on either environment with GRPO. It needs no server.

    python examples/grpo.py fs-review train-1 --model_name_or_path MODEL --output_dir outputs/grpo

Every field of TRL's GRPOConfig is a flag, such as --max_steps 100 or --use_vllm.
"""

from fs_review.integrations.grpo import grpo_inputs

try:
    from trl import GRPOConfig, GRPOTrainer, TrlParser
except ModuleNotFoundError as error:
    raise SystemExit(f'{error}; in the fs-review checkout, run pip install ".[trl]"') from None

parser = TrlParser(GRPOConfig, description=__doc__.splitlines()[0])
parser.add_argument("environment", choices=["fs-review", "spreadsheet-ops"])
parser.add_argument("split")
parser.add_argument("--model_name_or_path", required=True, help="a model that can call tools")
parser.add_argument("--scoring", choices=["standard", "balanced"], default="balanced")
# TRL's own default would cut a report short, and so score it 0.
parser.set_defaults(max_completion_length=8192, output_dir="outputs/grpo")
config, options = parser.parse_args_into_dataclasses()

try:
    # The data set, the tools, and a reward function that gives 0 for no submission.
    inputs = grpo_inputs(options.environment, options.split, scoring=options.scoring)
except ValueError as error:
    parser.error(str(error))

trainer = GRPOTrainer(options.model_name_or_path, args=config, **inputs)
trainer.train()
trainer.save_state()
trainer.save_model()
