"""The tagger's heads in torch, and their loss. `coders/tagger/heads.py` has them for coding."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dreamcoder.coders.tagger.heads import StoredHeads
from dreamcoder.coders.tagger.layout import DISTANCES, ROLES, Layout, distance_buckets
from dreamcoder.coders.tagger.words import MOST_REPEATS, PREFIX_WORDS, UNIDENTIFIED_WORD
from dreamcoder.training.tagger.anchors import TaggedReport

_HIDDEN, _POINTER = 768, 96
#: The log odds with which training begins: few words anchor a code.
_PRIOR = -5.0


class Heads(nn.Module):
    def __init__(self, size: int, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.norm, self.mix = nn.LayerNorm(size), nn.Linear(size, _HIDDEN)
        self.repeats = nn.Parameter(torch.zeros(MOST_REPEATS + 1, _HIDDEN))
        self.detect = nn.Linear(_HIDDEN, len(layout.categories))
        self.classes = nn.Linear(_HIDDEN, len(layout.outputs))
        self.query = nn.Linear(_HIDDEN, ROLES * _POINTER)
        self.key = nn.Linear(_HIDDEN, ROLES * _POINTER)
        self.distance = nn.Parameter(torch.zeros(2 * DISTANCES + 1, ROLES))
        nn.init.constant_(self.detect.bias, _PRIOR)

    @torch.no_grad()
    def continue_from(self, stored: StoredHeads) -> None:
        """Take another model's heads. A category that it lacks begins afresh."""
        rows: dict[str, Any] = {
            "detect": (self.layout.categories, stored.layout.categories),
            "classes": (self.layout.outputs, stored.layout.outputs),
        }
        for name, own in self.named_parameters():
            other = torch.tensor(stored.tensors[name])
            if names := rows.get(name.partition(".")[0]):
                for row, output in enumerate(names[1]):
                    own[names[0].index(output)] = other[row]
            else:
                own.copy_(other)

    def loss(self, states: Tensor, report: TaggedReport) -> Tensor:
        """From the encoder's states for a report's tokens: the loss summed over its words."""
        words, anchors, names = report.words, report.anchors, self.layout.categories
        mixed = self.mix(self.norm(states[words.first_tokens].float()))
        hidden = functional.gelu(mixed + self.repeats[words.repeats], approximate="tanh")
        detected = self.detect(hidden)
        present = torch.zeros_like(detected)
        at = np.array([anchor.word for anchor in anchors], np.int64)
        present[at, [names.index(anchor.category) for anchor in anchors]] = 1
        known = present.maximum(present.new_tensor([name in report.coded for name in names]))
        known[:PREFIX_WORDS] = 0
        losses = [
            functional.binary_cross_entropy_with_logits(detected, present, known, reduction="sum")
        ]
        pointed = self._pointers(hidden, detected[:, 0].detach(), at)
        for anchor, classes, pointers in zip(
            anchors, self.classes(hidden[at]), pointed, strict=True
        ):
            for output in anchor.outputs:
                own = self.layout.slices[anchor.category][self.layout.outputs[output][1]]
                losses.append(classes[own].logsumexp(0) - classes[output])
            losses += [-pointers[role, w].mean() for role, w in enumerate(anchor.parties) if w]
        return torch.stack(losses).sum()

    def _pointers(self, hidden: Tensor, is_character: Tensor, at: Any) -> Tensor:
        """For each anchor and role, the log probability that each word is that party."""
        queries = self.query(hidden[at]).unflatten(1, (ROLES, _POINTER))
        keys = self.key(hidden).unflatten(1, (ROLES, _POINTER))
        prior = self.distance[distance_buckets(at, len(hidden))].mT
        prior = prior + functional.logsigmoid(is_character)
        prior[..., :PREFIX_WORDS] = -torch.inf
        prior[..., : UNIDENTIFIED_WORD + 1] = 0
        scores = torch.einsum("ard,wrd->arw", queries, keys) / _POINTER**0.5
        pointers: Tensor = (scores + prior).log_softmax(-1)
        return pointers
