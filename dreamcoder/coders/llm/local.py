"""A causal language model on this machine, through transformers."""

import time
from functools import cached_property
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from dreamcoder.coders.llm.chat import Messages, Reply, RequestFailed, Task
from dreamcoder.coders.store.download import fetch
from dreamcoder.coders.weights import torch_device
from dreamcoder.errors import DreamcoderError


class LocalChat:
    def __init__(self, name: str, device: str, task: Task, max_tokens: int) -> None:
        self._name, self._task, self._max_tokens = name, task, max_tokens
        self._device = torch_device(device)
        self._folder = fetch(name).resolve()
        files = sorted(
            (f.name, f.stat().st_mtime_ns) for f in self._folder.iterdir() if f.is_file()
        )
        self.identity = f"{self._folder} {files} {self._device}"
        self.place = f"transformers on {self._device}"
        self.privacy = "It is on this machine."

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        precision = torch.float32 if self._device.type == "cpu" else "auto"
        try:
            model: Any = AutoModelForCausalLM.from_pretrained(self._folder, dtype=precision)
            return AutoTokenizer.from_pretrained(self._folder), model.to(self._device)
        except (OSError, ValueError, RuntimeError) as error:
            raise DreamcoderError(
                f"Can't load {self._name} as a causal language model: {str(error)[:200]}"
            ) from error

    def ask(self, messages: Messages) -> Reply:
        tokenizer, model = self._parts
        started = time.perf_counter()
        if tokenizer.chat_template:
            prompt = tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
            )
        else:
            prompt = tokenizer(self._task.as_text(messages), return_tensors="pt")
        length = prompt["input_ids"].shape[1]
        if length + self._max_tokens > getattr(model.config, "max_position_embeddings", 2**31):
            raise RequestFailed("the prompt is too long for the model, with --max-tokens added")
        tokens = model.generate(
            **prompt.to(self._device),
            do_sample=False,
            max_new_tokens=self._max_tokens,
            stop_strings=list(self._task.stops) or None,
            tokenizer=tokenizer,
        )[0, length:]
        text = tokenizer.decode(tokens, skip_special_tokens=True)
        seconds = time.perf_counter() - started
        return Reply(text, len(tokens) < self._max_tokens, seconds, self._max_tokens)
