"""One training run: from a starting model and coded dreams to a finished model folder."""

import math
import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from transformers import AutoTokenizer, set_seed

from dreamcoder.coders import weights
from dreamcoder.coders.kind import kinds_by_target
from dreamcoder.coders.store.download import base_folder, fetch
from dreamcoder.coders.store.manifest import MANIFEST, Manifest
from dreamcoder.coders.store.model_folder import (
    ADAPTER,
    FILES,
    ModelFolder,
    file_digest,
    weight_files,
)
from dreamcoder.coders.tokens import load_tokenizer, word_token
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.resuming import claim
from dreamcoder.messages import log, plural
from dreamcoder.records import CodedDream
from dreamcoder.statistics.weakness import WEAK_BELOW
from dreamcoder.text.letters import fingerprint
from dreamcoder.training import int8
from dreamcoder.training.destination import work_folder
from dreamcoder.training.examples import tell_counts
from dreamcoder.training.loop import CHECKPOINT, Start, StepReport, Task, fit
from dreamcoder.training.settings import FOR_CODING, Settings
from dreamcoder.training.variants import starting_point

MAX_TOKENS = 1024
_SCORES = "scores", "full_scores", "strict_scores"
_LORA_LAYERS = ["q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"]


def train_model(
    rows: Sequence[CodedDream],
    output: Path,
    settings: Settings,
    origin: Path | ModelFolder | None,
    *,
    device: str,
    report: StepReport,
) -> ModelFolder:
    """Train from `origin`, or else from `settings.base` or a shipped model, and write `output`."""
    settings, start, target = starting_point(settings, origin)
    log.info(f"Starting from {start.manifest.coder if start else settings.base}; target: {target}.")
    processor = weights.torch_device(device)
    if start:
        base, revision = start.manifest.base, start.manifest.revision
        source = base_folder(start)
        from_hub = start.manifest.weights == "adapter"
    else:
        base = str(settings.base)
        source = fetch(base, settings.revision)
        from_hub = source != Path(base)
        base, revision = (base, source.name) if from_hub else (source.resolve().name, None)
    kind = kinds_by_target()[target].name
    network = _network(settings, start, source, kind).to(processor).train()
    if not settings.all_weights and (rank := network.peft_config["default"].r) != settings.rank:
        log.info(f"The adapter that is continued keeps its rank of {rank}.")
        settings = settings.updated(rank=rank)
    if settings.int8 and processor.type == "cpu" and int8.AVAILABLE:
        int8.use_int8(network)
    elif settings.int8:
        log.info("int8 training is for CPUs with AVX2; this run uses fp32.")

    tell_counts(rows)
    module = import_module(f"{__package__}.{kind}.task")
    rows, work = module.prepare(rows, target, start, device), work_folder(output)
    data = [(row.dream.text, row.dream.age, row.coding) for row in rows]
    _claim(work, [settings.recorded(), start.key if start else revision, target, data])
    staged = work / "model"
    shutil.rmtree(staged, ignore_errors=True)
    AutoTokenizer.from_pretrained(source).save_pretrained(work / "tokenizer")
    tokenizer = load_tokenizer(work / "tokenizer")
    task: Task[Any] = module.Task(Start(network, tokenizer, settings, target, start), rows)
    used = _short_enough(rows, task)
    parent = start.manifest if start and start.manifest.target == target else None
    coding = {name: getattr(parent, name) for name in FOR_CODING if parent}
    coding |= {name: value for name, value in settings.recorded().items() if name in FOR_CODING}
    for word in coding.get("biases", ()):  # Refused now, not when the model is first used.
        word_token(tokenizer, word)
    loss = fit(task, used, settings, work, report)
    if not math.isfinite(loss):
        shutil.rmtree(work)
        raise DreamcoderError("Training diverged, so no model was written. Lower --rate.")

    # An adapter is only of use beside its base, so a base that is a local folder is merged in.
    fetchable = from_hub and all((source / name).exists() for name in FILES["full"])
    form: Literal["adapter", "full"] = (
        "adapter" if fetchable and not settings.all_weights else "full"
    )
    _save(network, form, staged, base, work / "tokenizer")
    entries = task.save(staged)
    files = [staged / name for name in weight_files(form, kind)]
    run = settings.recorded() | {"base": None if start else base, "dreams": len(used), "loss": loss}
    seen = {fingerprint(coded.dream.text) for coded in used}
    Manifest(
        name=settings.name or output.resolve().name,
        weights=form,
        sha256=file_digest(*files),
        base=base,
        revision=revision,
        target=target,
        runs=[*(start.manifest.runs if start else []), run],
        fingerprints=sorted(seen.union(start.manifest.fingerprints if start else ())),
        # What the model coded badly keeps its warning until it is measured again.
        **{name: _weak(getattr(parent, name)) for name in _SCORES if parent},
        kind=kind,
        **entries,
        **coding,
    ).write(staged)
    for path in files:
        shutil.copymode(staged / MANIFEST, path)  # safetensors writes it private.
    if output.exists():
        output.rename(work / "replaced")
    staged.rename(output)
    shutil.rmtree(work)
    return ModelFolder.open(output)


def _weak(scores: dict[str, float]) -> Any:
    return {name: score for name, score in scores.items() if score < WEAK_BELOW}


def _claim(work: Path, identity: object) -> None:
    """A run that ended before its first checkpoint has nothing to lose."""
    if (work / "tokenizer").is_dir() and not any(work.glob(f"{Path(CHECKPOINT).stem}*")):
        shutil.rmtree(work)
    claim(
        work,
        identity,
        f"{work} holds an unfinished run with other data or settings. "
        "Repeat that command to finish it, or delete that folder.",
    )


def _short_enough(rows: Sequence[CodedDream], task: Task[Any]) -> list[CodedDream]:
    used = [row for row in rows if task.tokens(row) <= MAX_TOKENS]
    if not used:
        raise DreamcoderError(f"Every report is over {MAX_TOKENS:,} tokens. Train on shorter ones.")
    if len(used) < len(rows):
        log.info(
            f"Left out {plural(len(rows) - len(used), 'report')} of over {MAX_TOKENS:,} tokens."
        )
    return used


def _network(settings: Settings, start: ModelFolder | None, source: Path, kind: str) -> Any:
    set_seed(settings.seed)
    config = {"dropout_rate": settings.dropout}
    if start:
        network = weights.load_model(start, merge=settings.all_weights, **config)
    else:
        network = weights.load_t5(source, kind, **config)
    if settings.all_weights:
        network.requires_grad_()
    elif not isinstance(network, PeftModel):
        rank = settings.rank
        network = get_peft_model(
            network, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=_LORA_LAYERS)
        )
    network.encoder.block[: settings.frozen_layers].requires_grad_(False)
    return network


def _save(network: Any, form: str, folder: Path, base: str, tokenizer: Path) -> None:
    if form == "full":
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
