"""Train a model on any environment with GRPO. It needs no server.

    python examples/grpo.py fs-review --model_name_or_path MODEL --output_dir outputs/grpo

Given no split, it follows the curriculum. Every field of TRL's GRPOConfig is a flag, such as
--max_steps 100 or --use_vllm. `fs-review report` reads episodes.jsonl in the output folder.
"""

import json
from pathlib import Path

from fs_review import Curriculum
from fs_review.integrations.grpo import grpo_inputs

try:
    from transformers import TrainerCallback
    from trl import GRPOConfig, GRPOTrainer, TrlParser
except ModuleNotFoundError as error:
    raise SystemExit(f'{error}; in the fs-review checkout, run pip install ".[trl]"') from None

STATE_FILE = "curriculum.json"


class SaveCurriculum(TrainerCallback):
    """Into each checkpoint, for --resume_from_checkpoint."""

    def on_save(self, args, state, control, **_):
        if args.should_save:
            checkpoint = Path(args.output_dir, f"checkpoint-{state.global_step}")
            (checkpoint / STATE_FILE).write_text(json.dumps(source.state))


parser = TrlParser(GRPOConfig, description=__doc__.splitlines()[0])
parser.add_argument("environment", help="such as fs-review")
parser.add_argument("split", nargs="?", help="default: the curriculum chooses each task")
parser.add_argument("--model_name_or_path", required=True, help="a model that can call tools")
parser.add_argument("--mix", help="a TOML file that defines further splits")
parser.add_argument("--tasks", help="a folder of imported tasks, which adds a split of its name")
parser.add_argument("--scoring", choices=["balanced", "standard"])
parser.add_argument("--budget", type=float, help="scales the hours of tasks that have any")
# TRL's own default would cut a report short, and so score it 0.
parser.set_defaults(max_completion_length=8192, output_dir="outputs/grpo")
config, options = parser.parse_args_into_dataclasses()
resumed = config.resume_from_checkpoint

try:
    source = options.split
    if source is None:
        saved = json.loads(Path(resumed, STATE_FILE).read_text()) if resumed else None
        source = Curriculum(options.environment, state=saved)
    settings = {name: getattr(options, name) for name in ("mix", "tasks", "scoring", "budget")}
    log = Path(config.output_dir, "episodes.jsonl")
    # The data set, the tools, and a reward function that gives 0 for no submission.
    inputs = grpo_inputs(options.environment, source, log=log, **settings)
except (OSError, ValueError) as error:
    parser.error(str(error))

callbacks = [] if options.split else [SaveCurriculum()]
trainer = GRPOTrainer(options.model_name_or_path, args=config, callbacks=callbacks, **inputs)
trainer.train(resume_from_checkpoint=resumed)
trainer.save_state()
trainer.save_model()
