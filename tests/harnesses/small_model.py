"""A tiny random model. Run as a module, it saves one in the folder `model`."""

import json

from tokenizers import ByteLevelBPETokenizer
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from tests.harnesses.plays import ENVIRONMENTS, load_task


def small_tokenizer(chat_template):
    """A real model's vocabulary would make the logits the slowest part of the run."""
    tasks = [load_task(name, "test-1", index) for name in ENVIRONMENTS for index in range(6)]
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
        chat_template=chat_template,
    )


def small_model(tokenizer):
    shape = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        max_position_embeddings=2**15,
    )
    return LlamaForCausalLM(shape)


if __name__ == "__main__":
    from trl.chat_template_utils import qwen2_5_chat_template

    tokenizer = small_tokenizer(qwen2_5_chat_template)
    tokenizer.save_pretrained("model")
    small_model(tokenizer).save_pretrained("model")
