"""The heads in numpy: from the encoder's states to marks."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from dreamcoder.coders.tagger.layout import ROLES, Layout, distance_buckets
from dreamcoder.coders.tagger.words import PREFIX_WORDS, UNIDENTIFIED_WORD, Words

Floats = NDArray[np.float32]

#: The log odds, about 1 in 100, under which a word is no candidate for a code.
_FLOOR = -4.6


@dataclass(frozen=True)
class Mark:
    """The belief that a code of `category` is anchored at `word`.

    `shares` has a probability for each of the layout's outputs, within its class. `pointers` has
    one for each role and each word, that this word stands for the party.
    """

    category: str
    word: int
    probability: float
    shares: Floats
    pointers: Floats


@dataclass(frozen=True)
class StoredHeads:
    tensors: Mapping[str, Floats]
    layout: Layout

    @classmethod
    def read(cls, path: Path) -> "StoredHeads":
        tensors = {name: tensor.astype(np.float32) for name, tensor in load_file(path).items()}
        with safe_open(path, "numpy") as file:
            return cls(tensors, Layout(json.loads(file.metadata()["layout"])))

    def write(self, path: Path) -> None:
        halves = {name: tensor.astype(np.float16) for name, tensor in self.tensors.items()}
        save_file(halves, path, {"layout": json.dumps(self.layout.classes)})

    def marks(self, states: Floats, words: Words) -> list[Mark]:
        x = states[words.first_tokens]
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        x = x * self.tensors["norm.weight"] + self.tensors["norm.bias"]
        x = self._linear("mix", x) + self.tensors["repeats"][words.repeats]
        hidden = 0.5 * x * (1 + np.tanh(0.7978846 * x * (1 + 0.044715 * x * x)))
        detected = self._linear("detect", hidden)
        detected[:PREFIX_WORDS] = -np.inf
        at, categories = np.nonzero(detected > _FLOOR)
        shares = self._linear("classes", hidden[at])
        for classes in self.layout.slices.values():
            for own in classes.values():
                shares[:, own] = _softmax(shares[:, own])
        pointers = self._pointers(hidden, detected[:, 0], at)
        probabilities = (1 / (1 + np.exp(-detected[at, categories]))).tolist()
        names = [self.layout.categories[index] for index in categories]
        return list(map(Mark, names, at.tolist(), probabilities, shares, pointers))

    def _linear(self, name: str, x: Floats) -> Floats:
        return x @ self.tensors[f"{name}.weight"].T + self.tensors[f"{name}.bias"]

    def _pointers(self, hidden: Floats, is_character: Floats, at: NDArray[np.int64]) -> Floats:
        keys = self._linear("key", hidden).reshape(len(hidden), ROLES, -1)
        queries = self._linear("query", hidden[at]).reshape(len(at), *keys.shape[1:])
        prior = self.tensors["distance"][distance_buckets(at, len(hidden))].swapaxes(1, 2)
        prior -= np.logaddexp(0, -is_character)
        prior[..., : UNIDENTIFIED_WORD + 1] = 0
        scores = (queries.swapaxes(0, 1) @ keys.transpose(1, 2, 0)).swapaxes(0, 1)
        return _softmax(scores / keys.shape[-1] ** 0.5 + prior)


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Floats = powers / powers.sum(-1, keepdims=True)
    return shares
