"""The same model in transformers, in fp32."""

from typing import Any

import torch

from dreamcoder.coders.seq2seq.coder import Answer, output_limit
from dreamcoder.coders.store.download import base_folder
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.coders.tokens import load_tokenizer, word_token
from dreamcoder.coders.weights import load_model, model_inputs


def load(model: ModelFolder) -> Any:
    """The merged model, with its manifest's biases in the output layer."""
    network = load_model(model, merge=True)
    if model.manifest.biases:
        tokenizer = load_tokenizer(base_folder(model))
        bias = torch.zeros(network.lm_head.out_features)
        for word, value in model.manifest.biases.items():
            bias[word_token(tokenizer, word)] = value
        network.lm_head.bias = torch.nn.Parameter(bias)
    return network


@torch.inference_mode()
def run(network: Any, sources: list[list[int]]) -> list[Answer]:
    best: list[torch.Tensor] = []

    def keep_best(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        best.append(scores.log_softmax(-1).amax(-1))
        return scores

    sequences = network.generate(
        **model_inputs(sources, network),
        do_sample=False,
        num_beams=1,
        max_new_tokens=output_limit(sources),
        logits_processor=[keep_best],
    )
    rows = zip(sequences[:, 1:].tolist(), torch.stack(best, 1).tolist(), strict=True)
    return [list(zip(ids, log_probs, strict=True)) for ids, log_probs in rows]
