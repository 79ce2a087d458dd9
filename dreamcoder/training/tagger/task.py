"""What the loop needs to train a tagger: its batches, its optimizer and its gradients."""

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor

from dreamcoder.coders.store.manifest import Manifest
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


class Task:
    def __init__(self, start: Start, rows: Sequence[CodedDream]) -> None:
        """It codes what its start does, and every other category that `rows` have codes of."""
        network, settings, parent = start.network, start.settings, start.parent
        # Where a code has no words, its category teaches only its other codes.
        self.rows = with_words(rows, parent, start.device)
        known = {n for r in self.rows if r.coding for n, codes in r.coding.codes.items() if codes}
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

    def epoch(self, shuffled: Sequence[CodedDream], rng: random.Random) -> list[list[TaggedReport]]:
        reports, size = [self._tagged(row, rng) for row in shuffled], self._settings.batch_size
        return [reports[i : i + size] for i in range(0, len(reports), size)]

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

    def save(self, folder: Path, manifest: Manifest) -> Manifest:
        tensors = {name: t.cpu().numpy() for name, t in self._heads.state_dict().items()}
        StoredHeads(tensors, self._heads.layout).write(folder / HEADS)
        categories = tuple(self._heads.layout.categories)
        return replace(manifest, scheme=FULL, categories=categories, window=_WINDOW)
