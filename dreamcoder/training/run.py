"""One training run: from a starting model and coded dreams to a finished model folder."""

import hashlib
import json
import math
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from transformers import AutoTokenizer, set_seed

from dreamcoder.coders import weights
from dreamcoder.coders.download import base_folder, fetch
from dreamcoder.coders.folder import ADAPTER, FILES, MANIFEST, Manifest, ModelFolder, file_digest
from dreamcoder.coders.seq2seq.targets import TargetFormat
from dreamcoder.coders.tokens import load_tokenizer, word_token
from dreamcoder.errors import DreamcoderError
from dreamcoder.records import CodedDream
from dreamcoder.text import fingerprint
from dreamcoder.training import int8
from dreamcoder.training.destination import work_folder
from dreamcoder.training.loop import StepReport, fit, last_checkpoint
from dreamcoder.training.packed import Example
from dreamcoder.training.settings import Settings

MAX_TOKENS = 1024
_LORA_LAYERS = ["q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"]


def train_model(
    dreams: Sequence[CodedDream],
    output: Path,
    settings: Settings,
    start: ModelFolder | None,
    target: TargetFormat,
    *,
    device: str,
    note: Callable[[str], None],
    report: StepReport,
) -> ModelFolder:
    """Train from `start`, or from `settings.base` where there is none, and write `output`."""
    place = weights.torch_device(device, note)
    if settings.int8 and not (place.type == "cpu" and int8.AVAILABLE):
        note("int8 training is for CPUs with AVX-512 VNNI; this run uses fp32.")
    work = work_folder(output)
    if start:
        base, revision = start.manifest.base, start.manifest.revision
        source = base_folder(start)
        from_hub = start.manifest.weights == "adapter"
    else:
        base = str(settings.base)
        source = fetch(base, settings.revision)
        from_hub = source != Path(base)
        base, revision = (base, source.name) if from_hub else (source.resolve().name, None)

    network = _network(settings, start, source)
    network.encoder.block[: settings.frozen_layers].requires_grad_(False)
    if not settings.all_weights and (rank := network.peft_config["default"].r) != settings.rank:
        note(f"The adapter that is continued keeps its rank of {rank}.")
        settings = settings.updated(rank=rank)
    _claim(work, [settings.recorded(), start.key if start else revision, _digest(dreams, target)])
    if checkpoint := last_checkpoint(work):
        note(f"Resuming from step {checkpoint.name.rpartition('-')[2]}.")
    staged = work / "model"
    shutil.rmtree(staged, ignore_errors=True)
    AutoTokenizer.from_pretrained(source).save_pretrained(work / "tokenizer")
    examples, used = _encode(dreams, target, work / "tokenizer", note)
    inherited = start.manifest.biases if start and start.manifest.target == target.name else {}
    biases = inherited if settings.biases is None else settings.biases
    for word in biases:  # Refused now, not when the finished model is first used.
        word_token(load_tokenizer(work / "tokenizer"), word)
    loss = fit(network, examples, settings, place, work, report)
    if loss is not None and not math.isfinite(loss):
        shutil.rmtree(work)
        raise DreamcoderError("Training diverged, so no model was written. Lower --rate.")

    # An adapter is only of use beside its base, so a base that is a local folder is merged in.
    fetchable = from_hub and (source / "tokenizer.json").exists()
    kind: Literal["adapter", "full"] = (
        "adapter" if fetchable and not settings.all_weights else "full"
    )
    _save(network, kind, staged, base, work / "tokenizer")
    run = settings.recorded() | {"base": None if start else base, "dreams": len(used), "loss": loss}
    seen = {fingerprint(coded.dream.text) for coded in used}
    Manifest(
        name=settings.name or output.resolve().name,
        weights=kind,
        sha256=file_digest(staged / FILES[kind][0]),
        base=base,
        revision=revision,
        target=target.name,
        scheme=target.scheme,
        runs=[*(start.manifest.runs if start else []), run],
        fingerprints=sorted(seen.union(start.manifest.fingerprints if start else ())),
        biases=biases,
    ).write(staged)
    shutil.copymode(staged / MANIFEST, staged / FILES[kind][0])  # safetensors writes it private.
    if output.exists():
        output.rename(work / "replaced")
    staged.rename(output)
    shutil.rmtree(work)
    return ModelFolder.open(output)


def _digest(dreams: Sequence[CodedDream], target: TargetFormat) -> str:
    pairs = [(c.dream.text, c.dream.age, target.write(c.coding)) for c in dreams if c.coding]
    return hashlib.sha256(json.dumps([target.name, pairs]).encode()).hexdigest()


def _claim(work: Path, identity: object) -> None:
    """Make `work` this run's folder. Checkpoints of another run are neither used nor lost."""
    marker, mine = work / "run.json", json.dumps(identity)
    if last_checkpoint(work) and marker.read_text(encoding="utf-8") != mine:
        raise DreamcoderError(
            f"{work} holds an unfinished run with other data or settings. "
            "Repeat that command to finish it, or delete that folder."
        )
    work.mkdir(parents=True, exist_ok=True)
    marker.write_text(mine, encoding="utf-8")


def _encode(
    dreams: Sequence[CodedDream], target: TargetFormat, folder: Path, note: Callable[[str], None]
) -> tuple[list[Example], list[CodedDream]]:
    tokenizer = load_tokenizer(folder)
    examples, used = [], []
    for coded in dreams:
        assert coded.coding is not None
        source = tokenizer.encode(target.source(coded.dream)).ids
        answer = tokenizer.encode(target.write(coded.coding)).ids
        if max(len(source), len(answer)) <= MAX_TOKENS:
            examples.append((source, answer))
            used.append(coded)
    if not used:
        raise DreamcoderError(f"Every report is over {MAX_TOKENS:,} tokens. Train on shorter ones.")
    if len(used) < len(dreams):
        note(f"Left out {len(dreams) - len(used)} reports of over {MAX_TOKENS:,} tokens.")
    return examples, used


def _network(settings: Settings, start: ModelFolder | None, source: Path) -> Any:
    set_seed(settings.seed)
    if start:
        network = weights.load_model(
            start, merge=settings.all_weights, dropout_rate=settings.dropout
        )
    else:
        network = weights.load_t5(source, dropout_rate=settings.dropout)
    if settings.all_weights:
        return network.requires_grad_()
    if isinstance(network, PeftModel):
        return network
    lora = LoraConfig(r=settings.rank, lora_alpha=2 * settings.rank, target_modules=_LORA_LAYERS)
    return get_peft_model(network, lora)


def _save(network: Any, kind: str, folder: Path, base: str, tokenizer: Path) -> None:
    if kind == "full":
        shutil.copytree(tokenizer, folder)
        whole = network.merge_and_unload() if isinstance(network, PeftModel) else network
        whole.save_pretrained(folder)
        return
    config = network.peft_config["default"]
    config.base_model_name_or_path = base
    config.target_modules = sorted(config.target_modules)
    config.save_pretrained(str(folder))
    tensors = get_peft_model_state_dict(network, save_embedding_layers=False)
    save_file({name: t.to("cpu", torch.float16) for name, t in tensors.items()}, folder / ADAPTER)
