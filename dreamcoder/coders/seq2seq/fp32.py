"""The same model in transformers, in fp32."""

from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from dreamcoder.coders.coder import Setup
from dreamcoder.coders.seq2seq.targets import Generation
from dreamcoder.coders.store.download import base_folder
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.coders.tokens import load_tokenizer, word_token
from dreamcoder.coders.weights import load_model, torch_device


def load_for_coding(model: ModelFolder) -> Any:
    """The merged model, with its manifest's biases in the output layer."""
    network = load_model(model, merge=True)
    if model.manifest.biases:
        tokenizer = load_tokenizer(base_folder(model))
        bias = torch.zeros(network.lm_head.out_features)
        for word, value in model.manifest.biases.items():
            bias[word_token(tokenizer, word)] = value
        network.lm_head.bias = torch.nn.Parameter(bias)
    return network


class Fp32Model:
    def __init__(self, setup: Setup) -> None:
        self._device = torch_device(setup.device)
        self._network = load_for_coding(setup.model).to(self._device).eval()

    @torch.inference_mode()
    def generate(self, sources: list[list[int]], limit: int) -> list[Generation]:
        rows = [torch.tensor(source, device=self._device) for source in sources]
        best: list[torch.Tensor] = []

        def keep_best(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            best.append(scores.log_softmax(-1).amax(-1))
            return scores

        sequences = self._network.generate(
            input_ids=pad_sequence(rows, batch_first=True),
            attention_mask=pad_sequence([torch.ones_like(row) for row in rows], batch_first=True),
            do_sample=False,
            num_beams=1,
            max_new_tokens=limit,
            logits_processor=[keep_best],
        )
        end = self._network.config.eos_token_id
        answers = []
        for ids, scores in zip(
            sequences[:, 1:].tolist(), torch.stack(best, 1).tolist(), strict=True
        ):
            length = ids.index(end) + 1 if end in ids else len(ids)
            answers.append(Generation(ids[:length], scores[:length]))
        return answers
