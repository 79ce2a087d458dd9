"""What the loop needs to train a tagger: its batches, its optimizer and its gradients."""

import math
import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor

from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.coders.tagger.heads import StoredHeads
from dreamcoder.coders.tagger.kind import HEADS
from dreamcoder.coders.tagger.layout import Layout
from dreamcoder.coders.tagger.words import split_words
from dreamcoder.errors import DreamcoderError
from dreamcoder.records import CodedDream
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS
from dreamcoder.scheme.codes import FULL
from dreamcoder.training.examples import with_words
from dreamcoder.training.loop import Start
from dreamcoder.training.tagger.anchors import TaggedReport, tag
from dreamcoder.training.tagger.heads import Heads
from dreamcoder.training.tagger.packed import encode
from dreamcoder.training.tagger.rewording import hastily_typed, reworded

#: An adapter's rate for each unit of the typical size of the weights that it changes. T5's
#: layers differ a hundredfold in that size, so one rate would be too high for some.
_RATE_PER_WEIGHT = 15
#: The longest report that it reads whole. Few that it learns from are longer.
_WINDOW = 768


def prepare(
    rows: Sequence[CodedDream], target: str, start: ModelFolder | None, device: str
) -> list[CodedDream]:
    """Where a code has no words, its category teaches only its other codes."""
    return with_words(rows, start, device)


class Task:
    def __init__(self, start: Start, rows: Sequence[CodedDream]) -> None:
        """It codes what its start does, and every other category that `rows` have codes of."""
        network, settings, parent = start.network, start.settings, start.model
        known = {n for r in rows if r.coding for n, codes in r.coding.codes.items() if codes}
        known.update(parent.manifest.categories if parent else ())
        if CHARACTERS.name not in known:
            raise DreamcoderError("A new model needs reports that are coded for characters.")
        heads = Heads(network.config.d_model, Layout.of(n for n in CATEGORIES if n in known))
        if parent:
            heads.continue_from(StoredHeads.read(parent.path / HEADS))
        self._network, self._heads = network, heads.to(network.device)
        self._tokenizer, self._settings = start.tokenizer, settings
        # Reports are short, so a core for each part of a batch beats all cores on each product.
        alone = settings.dropout or network.device.type != "cpu"
        self._workers = 1 if alone else min(torch.get_num_threads(), settings.batch_size, 4)
        everything = [*network.parameters(), *heads.parameters()]
        self._parameters = [p for p in everything if p.requires_grad]

    def tokens(self, row: CodedDream) -> int:
        return len(split_words(row.dream, self._tokenizer).ids)

    def batches(self, rows: Sequence[CodedDream]) -> list[list[TaggedReport]]:
        """Every batch of the run, in order. A resumed run gets the same ones from the seed."""
        rng, size = random.Random(self._settings.seed), self._settings.batch_size
        batches = []
        for _ in range(math.ceil(self._settings.epochs)):
            reports = [self._tagged(row, rng) for row in rng.sample(rows, len(rows))]
            batches += [reports[i : i + size] for i in range(0, len(reports), size)]
        return batches[: self._settings.steps(len(rows))]

    def _tagged(self, row: CodedDream, rng: random.Random) -> TaggedReport:
        assert row.coding is not None
        text, coding = reworded(row.dream.text, row.coding, rng)
        words = split_words(replace(row.dream, text=hastily_typed(text, rng)), self._tokenizer)
        return tag(text, words, coding, self._heads.layout, self._settings.forget_names)

    def optimizer(self) -> torch.optim.Optimizer:
        factors = {
            layer.lora_B["default"].weight: _RATE_PER_WEIGHT * layer.weight.square().mean() ** 0.5
            for layer in self._network.modules()
            if isinstance(layer, LoraLinear)
        }
        rate = self._settings.rate
        groups = [{"params": [p], "lr": rate * float(factors.get(p, 1))} for p in self._parameters]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)

    def add_gradients(self, batch: Sequence[TaggedReport]) -> float:
        parts: list[list[TaggedReport]] = [[] for _ in range(min(self._workers, len(batch)))]
        for report in sorted(batch, key=lambda report: -len(report.words.ids)):
            min(parts, key=lambda part: sum(len(r.words.ids) for r in part)).append(report)
        threads = torch.get_num_threads()

        def gradients(part: list[TaggedReport]) -> tuple[float, Sequence[Tensor]]:
            torch.set_num_threads(threads // len(parts))
            states = encode(self._network.encoder, [report.words.ids for report in part])
            loss = torch.stack([*map(self._heads.loss, states, part)]).sum() / len(batch)
            return loss.item(), torch.autograd.grad(loss, self._parameters, materialize_grads=True)

        try:
            with ThreadPoolExecutor(len(parts)) as pool:
                losses, found = zip(*pool.map(gradients, parts), strict=True)
        finally:
            torch.set_num_threads(threads)
        for parameter, first, *others in zip(self._parameters, *found, strict=True):
            parameter.grad = sum(others, first).contiguous()
        return float(sum(losses))

    def save(self, folder: Path) -> dict[str, Any]:
        tensors = {name: t.cpu().numpy() for name, t in self._heads.state_dict().items()}
        StoredHeads(tensors, self._heads.layout).write(folder / HEADS)
        categories = tuple(self._heads.layout.categories)
        return {"scheme": FULL, "categories": categories, "window": _WINDOW}
