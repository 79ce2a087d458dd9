"""Trains the network that finds answers with no dream, and measures it.

    python research/screening.py train DREAMBANK    # remakes the weights
    python research/screening.py test DREAMBANK

DREAMBANK is a folder with model_labelled.jsonl, unlabelled.jsonl.xz and uncoded.csv. The answers
in answers/ are model-written. Those of training.tsv are labelled:

    dream, none, other    tells a dream; recalls none; is no answer (a refusal, a code, a remark)
    foreign               a dream in another language, which is left to the language check
    filler, aside         said within and around any answer, so that they decide nothing
    frame                 a hedge around a thing, which is taken from a real report
"""

import csv
import json
import lzma
import math
import random
import re
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from dreamcoder.text import screening
from dreamcoder.text.screening import SPELLINGS, WEIGHTS, WINDOW, Network, spelling, words_of

ANSWERS = Path(__file__).parent / "answers"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, SIGNS = 40, 128
STEPS, BATCH = 3000, 96
SHORT = 30
#: The share of dreams, written or real, that the threshold may skip among those set aside for it.
LOST = 0.01
#: How much worse it is to skip a dream than to keep an answer with none.
COST = 3
#: How often each kind is drawn: the written answers, then the pieces of real reports.
SHARES = {"none": 36, "other": 9, "aside": 4, "dream": 20, "foreign": 3, "frame": 12}
SHARES |= {"sentence": 11, "negation": 6, "report": 3}

_OF_RECALL = re.compile(r"remem|recall|forg[eo]t|wake|woke|dream|know|sure|vague|detail|all\.")
_THING = re.compile(r"\b(?:a|an|my|the|some) (?:\w+ )??\w{3,}(?=[.,]| (?:and|in|on|with|was)\b)")
_NO_THING = re.compile(r"rest|thing|time|night|morning|sleep|bit|lot|while|end|mind|memory|idea")
_NEGATION = re.compile(
    r"\b(?:i \w+(?:n't| not)|no one|nobody)(?: [\w']+){2,6}(?=[.,!]| and | but )"
)
_NO_CONTENT = re.compile(r"thing|think|sleep|tell|say|any\b|\b(?:it|to|that|this|much|one)$")

Words = list[str]


def answers(name: str) -> dict[str, list[str]]:
    """The texts of a file under each label, which may be followed by a style."""
    found = defaultdict(list)
    for line in (ANSWERS / name).read_text("utf-8").splitlines():
        *label, text = line.split("\t")
        found[" ".join(label)].append(text)
    return found


def reports(folder: Path) -> dict[str, list[str]]:
    """Real reports for training, for the threshold and for the test. No dreamer is in two."""
    lines = (folder / "model_labelled.jsonl").read_bytes().splitlines()
    lines += lzma.decompress((folder / "unlabelled.jsonl.xz").read_bytes()).splitlines()
    with (folder / "uncoded.csv").open(encoding="utf-8") as file:
        rows = [*map(json.loads, lines), *csv.DictReader(file)]
    uses = dict.fromkeys(["dorothea", "alta", "madeline", "peru", "midwest"], "test")
    uses |= dict.fromkeys(["pegasus", "kenneth", "emma", "esther"], "threshold")
    found = defaultdict(list)
    for row in rows:
        use = uses.get(re.split("[^a-z]", row["series"])[0], "training")
        if use == "training" or len(row["text"].split()) <= SHORT:
            found[use].append(row["text"])
    return found


class Examples:
    """Endless answers: denials and asides, with or without one piece of a dream among them."""

    def __init__(self, real: list[str]) -> None:
        self.random = random.Random(0)
        written = answers("training.tsv")
        self.frames = written.pop("frame")
        sentences = [s.lower() for text in real for s in re.split(r"(?<=[.?!]) +", text)]
        sentences = [s for s in sentences if not _OF_RECALL.search(s) and '"' not in s]
        things = {thing for s in sentences for thing in _THING.findall(s)}
        self.things = sorted(thing for thing in things if not _NO_THING.search(thing))
        written["sentence"] = [s for s in sentences if 5 <= len(s.split()) <= 16]
        negations = [clause for s in sentences for clause in _NEGATION.findall(s)]
        written["negation"] = [clause for clause in negations if not _NO_CONTENT.search(clause)]
        written["courtesy"] = [text for text in written["aside"] if not _OF_RECALL.search(text)]
        written["report"] = [text for text in real if len(text.split()) <= SHORT]
        self.pieces = {k: list(filter(None, map(words_of, v))) for k, v in written.items()}

    def piece(self, kind: str) -> Words:
        pick = self.random.choice
        if kind == "frame":
            thing = pick(self.things)
            return words_of(pick(self.frames).format(pick([thing, thing, thing.split()[-1]])))
        words = pick(self.pieces[kind])
        if kind == "foreign":  # Anagrams stand for all the words that the network doesn't know.
            return [pick([w, "".join(self.random.sample(w, len(w)))]) for w in words]
        return words

    def draw(self) -> tuple[Words, str]:
        chance, pick = self.random.random, self.random.choice
        (kind,) = self.random.choices(list(SHARES), list(SHARES.values()))
        parts = [self.piece(kind)]
        if chance() < 0.65:
            around = ["courtesy"] if kind == "other" else ["aside", "aside", "none"]
            parts += [self.piece(pick(around)) for _ in range(pick([1, 1, 2, 2, 3, 5]))]
            self.random.shuffle(parts)
        halting = pick([0, 0, 0.08, 0.2])
        words: Words = []
        for part in parts:
            for place, word in enumerate(part):
                if chance() < halting * (1 if place else 3):
                    words += self.piece("filler")
                if chance() < halting / 3:  # A false start.
                    words += part[place : place + pick([1, 2, 3])] + pick([[], ["um"], ["uh"]])
                if len(word) > 3 and chance() < 0.03:
                    slip = self.random.randrange(1, len(word))
                    word = (
                        word[:slip] + pick(["", word[slip] * 2, pick("aeiou")]) + word[slip + 1 :]
                    )
                words.append(word)
        return words, kind


def word_vectors(real: list[str]) -> tuple[Words, Tensor]:
    """The encoder's vectors for the words of the reports and of the written answers."""
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    table = load_file(hf_hub_download(ENCODER, "model.safetensors"))
    pieces = table["embeddings.word_embeddings.weight"]
    counts = Counter(word for text in real for word in set(words_of(text)))
    whole = tokenizer.get_vocab()
    known = {w for w, n in counts.items() if w.isascii() and n >= (1 if w in whole else 4)}
    written = [texts for label, texts in answers("training.tsv").items() if label != "foreign"]
    known |= {word for texts in written for text in texts for word in words_of(text)}
    words = sorted(known)
    encoded = tokenizer.encode_batch(words, add_special_tokens=False)
    vectors = torch.stack([pieces[word.ids].mean(0) for word in encoded])
    vectors = (vectors - vectors.mean(0)) / vectors.std()
    return words, torch.cat([torch.zeros(1, vectors.shape[1]), vectors])


class Trained(nn.Module):
    """`Network` for training. All words share one projection, so unseen ones move with the seen."""

    def __init__(self, words: Words, vectors: Tensor) -> None:
        super().__init__()
        self.rows, self.vectors = {word: row for row, word in enumerate(words, 1)}, vectors
        self.project = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(vectors.shape[1], 128), nn.GELU(), nn.Linear(128, WIDTH)
        )
        self.spellings = nn.EmbeddingBag(SPELLINGS, WIDTH)
        nn.init.zeros_(self.spellings.weight)
        self.signs, self.verdict = nn.Linear(WINDOW * WIDTH, SIGNS), nn.Linear(SIGNS, 2)
        self.spelling = cache(spelling)

    def forward(self, texts: list[Words]) -> Tensor:
        places = {w: i for i, w in enumerate(dict.fromkeys(w for t in texts for w in t), 1)}
        letters = list(map(self.spelling, places))
        starts = torch.tensor([0, *map(len, letters[:-1])]).cumsum(0)
        table = self.project(self.vectors[[self.rows.get(word, 0) for word in places]])
        table = table + self.spellings(torch.tensor([n for w in letters for n in w]), starts)
        edge = [0] * (WINDOW // 2)
        stream = torch.tensor(edge + [i for t in texts for i in [*map(places.get, t), *edge]])
        windows = stream.unfold(0, WINDOW, 1)
        windows = windows[windows[:, len(edge)] > 0]
        table = nn.functional.pad(nn.functional.dropout(table, 0.1), (0, 0, 1, 0))
        signs = self.signs(nn.functional.embedding(windows, table).flatten(1))
        owner = torch.repeat_interleave(torch.tensor(list(map(len, texts))))[:, None]
        found = torch.zeros(len(texts), SIGNS).scatter_reduce(
            0, owner.expand_as(signs), signs, "amax"
        )
        verdict: Tensor = self.verdict(nn.functional.dropout(found, 0.2))
        return verdict

    @torch.no_grad()
    def save(self, threshold: float) -> None:
        words, spellings = self.project.eval()(self.vectors), self.spellings.weight
        scale = max(words.abs().max(), spellings.abs().max()) / 127
        np.savez_compressed(
            WEIGHTS,
            vocabulary=np.frombuffer(" ".join(self.rows).encode(), np.uint8),
            words=(words / scale).round().to(torch.int8),
            spellings=(spellings / scale).round().to(torch.int8),
            scale=scale,
            signs=self.signs.weight.T.contiguous(),
            signs_bias=self.signs.bias.detach(),
            verdict=self.verdict.weight.T.contiguous(),
            verdict_bias=self.verdict.bias.detach(),
            threshold=threshold,
        )


def train(real: dict[str, list[str]]) -> None:
    torch.manual_seed(0)
    examples, model = Examples(real["training"]), Trained(*word_vectors(real["training"]))
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.004, total_steps=STEPS)
    for _ in range(STEPS):
        texts, kinds = zip(*(examples.draw() for _ in range(BATCH)), strict=True)
        wanted = torch.tensor([[k in ("none", "other", "aside"), k == "other"] for k in kinds])
        counted = torch.tensor([[1, 0.5 * (k in ("none", "other"))] for k in kinds])
        loss = nn.functional.binary_cross_entropy_with_logits(model(texts), wanted.float(), counted)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    WEIGHTS.parent.mkdir(parents=True, exist_ok=True)
    model.save(0)
    network, written = Network(WEIGHTS), answers("threshold.tsv")
    limits = [
        np.quantile([network.log_odds(words_of(text))[0] for text in dreams], 1 - LOST)
        for dreams in (written["dream spoken"] + written["dream typed"], real["threshold"])
    ]
    model.save(max(math.log(COST), *limits))


def measure(use: str, real: dict[str, list[str]]) -> None:
    for label, texts in sorted({**answers(f"{use}.tsv"), "dream real": real[use]}.items()):
        reasons = Counter(filter(None, map(screening.skip_reason, texts)))
        print(f"{label}: {reasons.total()} of {len(texts)} skipped", dict(reasons))


def main() -> None:
    real = reports(Path(sys.argv[2]))
    if sys.argv[1] == "train":
        train(real)
    measure("threshold" if sys.argv[1] == "train" else "test", real)


if __name__ == "__main__":
    main()
