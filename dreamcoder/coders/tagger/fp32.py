"""The same encoder in transformers, in fp32."""

import torch
from torch.nn.utils.rnn import pad_sequence

from dreamcoder.coders.coder import Setup
from dreamcoder.coders.tagger.heads import Floats
from dreamcoder.coders.weights import load_model, torch_device


class Fp32Encoder:
    def __init__(self, setup: Setup) -> None:
        self._device = torch_device(setup.device)
        self._network = load_model(setup.model, merge=True).to(self._device).eval()

    @torch.inference_mode()
    def states(self, rows: list[list[int]]) -> Floats:
        ids = pad_sequence([torch.tensor(row, device=self._device) for row in rows], True, -1)
        output = self._network(input_ids=ids.clamp(min=0), attention_mask=ids >= 0)
        states: Floats = output.last_hidden_state.cpu().numpy()
        return states
