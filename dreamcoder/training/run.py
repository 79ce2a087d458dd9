"""One training run: from a starting model and coded dreams to a finished model folder."""

import math
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from transformers import AutoTokenizer, set_seed

from dreamcoder.coders import weights
from dreamcoder.coders.kind import kinds_by_target
from dreamcoder.coders.store.download import base_folder, fetch
from dreamcoder.coders.store.manifest import MANIFEST, Manifest, weak
from dreamcoder.coders.store.model_folder import ADAPTER, FILES, ModelFolder, weights_digest
from dreamcoder.coders.tokens import load_tokenizer, word_token
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.resuming import claim
from dreamcoder.messages import log, plural
from dreamcoder.records import CodedDream
from dreamcoder.text.letters import fingerprint
from dreamcoder.training import int8
from dreamcoder.training.destination import work_folder
from dreamcoder.training.examples import tell_counts
from dreamcoder.training.loop import Start, StepReport, Task, fit
from dreamcoder.training.settings import FOR_CODING, Settings
from dreamcoder.training.variants import starting_point

MAX_TOKENS = 1024
_SCORES = "scores", "full_scores", "strict_scores"
_ADAPTED = ["q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"]


def train_model(
    rows: Sequence[CodedDream],
    output: Path,
    settings: Settings,
    origin: Path | None,
    device: str,
    report: StepReport,
) -> ModelFolder:
    """Train from `origin`, or else from `settings.base` or a shipped model, and write `output`."""
    start = _start(*starting_point(settings, origin), device)
    settings, parent, draft = start.settings, start.parent, start.draft
    tell_counts(rows)
    task: Task[Any] = import_module(f"{__package__}.{draft.kind}.task").Task(start, rows)
    used = task.rows = _short_enough(task)
    work = work_folder(output)
    data = [(row.dream.text, row.dream.age, row.coding) for row in used]
    claim(
        work,
        [settings.recorded(), parent.key if parent else draft.revision, draft.target, data],
        f"{work} holds an unfinished run with other data or settings. "
        "Repeat that command to finish it, or delete that folder.",
    )
    loss = fit(task, settings, work, report)
    if not math.isfinite(loss):
        shutil.rmtree(work)
        raise DreamcoderError("Training diverged, so no model was written. Lower --rate.")
    run = settings.recorded()
    run |= {"base": None if parent else draft.base, "dreams": len(used), "loss": loss}
    if guessed := Counter(row.coder for row in used if row.is_model_guess):
        run["model_labelled"] = dict(guessed)
    manifest = replace(
        draft,
        name=settings.name or output.resolve().name,
        runs=[*draft.runs, run],
        fingerprints=sorted({*draft.fingerprints, *(fingerprint(r.dream.text) for r in used)}),
    )
    _save(start, task, manifest, work / "model")
    if output.exists():
        output.rename(work / "replaced")
    (work / "model").rename(output)
    shutil.rmtree(work)
    return ModelFolder.open(output)


def _start(settings: Settings, parent: ModelFolder | None, target: str, device: str) -> Start:
    origin = parent.manifest.coder if parent else settings.base
    log.info(f"Starting from {origin}; target: {target}.")
    processor = weights.torch_device(device)
    source = base_folder(parent) if parent else fetch(str(settings.base), settings.revision)
    draft = _draft(settings, parent.manifest if parent else None, target, source)
    network = _network(settings, parent, source, draft.kind).to(processor).train()
    if not settings.all_weights and (rank := network.peft_config["default"].r) != settings.rank:
        log.info(f"The adapter that is continued keeps its rank of {rank}.")
        settings = settings.updated(rank=rank)
    if settings.int8 and processor.type == "cpu" and int8.AVAILABLE:
        int8.use_int8(network)
    elif settings.int8:
        log.info("int8 training is for CPUs with AVX2; this run uses fp32.")
    with TemporaryDirectory() as folder:  # A base may have its tokenizer in another format.
        AutoTokenizer.from_pretrained(source).save_pretrained(folder)
        tokenizer = load_tokenizer(Path(folder))
    for word in draft.biases:  # Refused now, not when the model is first used.
        word_token(tokenizer, word)
    return Start(network, tokenizer, settings, parent, source, draft, device)


def _draft(settings: Settings, parent: Manifest | None, target: str, source: Path) -> Manifest:
    """The new model's manifest, as far as it is known before training."""
    if parent:
        base, revision, on_hub = parent.base, parent.revision, parent.weights == "adapter"
    else:
        on_hub = source != Path(base := str(settings.base))
        base, revision = (base, source.name) if on_hub else (source.resolve().name, None)
    # An adapter is only of use beside its base, so a base that is a local folder is merged in.
    fetchable = on_hub and all((source / name).exists() for name in FILES["full"])
    entries: dict[str, Any] = {}
    if parent and parent.target == target:
        entries = {name: getattr(parent, name) for name in FOR_CODING}
        # What the model coded badly keeps its warning until it is measured again.
        entries |= {name: weak(getattr(parent, name)) for name in _SCORES}
    entries |= {name: value for name, value in settings.recorded().items() if name in FOR_CODING}
    return Manifest(
        name="",
        weights="adapter" if fetchable and not settings.all_weights else "full",
        sha256="",
        base=base,
        revision=revision,
        target=target,
        scheme="",
        runs=parent.runs if parent else [],
        fingerprints=parent.fingerprints if parent else [],
        kind=kinds_by_target()[target].name,
        **entries,
    )


def _short_enough(task: Task[Any]) -> list[CodedDream]:
    used = [row for row in task.rows if task.tokens(row) <= MAX_TOKENS]
    if not used:
        raise DreamcoderError(f"Every report is over {MAX_TOKENS:,} tokens. Train on shorter ones.")
    if lost := len(task.rows) - len(used):
        log.info(f"Left out {plural(lost, 'report')} of over {MAX_TOKENS:,} tokens.")
    return used


def _network(settings: Settings, parent: ModelFolder | None, source: Path, kind: str) -> Any:
    set_seed(settings.seed)
    config = {"dropout_rate": settings.dropout}
    if parent:
        network = weights.load_model(parent, merge=settings.all_weights, **config)
    else:
        network = weights.load_t5(source, kind, **config)
    if settings.all_weights:
        network.requires_grad_()
    elif not isinstance(network, PeftModel):
        lora = LoraConfig(r=settings.rank, lora_alpha=2 * settings.rank, target_modules=_ADAPTED)
        network = get_peft_model(network, lora)
    network.encoder.block[: settings.frozen_layers].requires_grad_(False)
    return network


def _save(start: Start, task: Task[Any], manifest: Manifest, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    network = start.network
    if manifest.weights == "full":
        AutoTokenizer.from_pretrained(start.source).save_pretrained(folder)
        whole = network.merge_and_unload() if isinstance(network, PeftModel) else network
        whole.save_pretrained(folder)
    else:
        config = network.peft_config["default"]
        config.base_model_name_or_path = manifest.base
        config.target_modules = sorted(config.target_modules)
        config.save_pretrained(str(folder))
        tensors = get_peft_model_state_dict(network, save_embedding_layers=False)
        save_file({n: t.to("cpu", torch.float16) for n, t in tensors.items()}, folder / ADAPTER)
    manifest = task.save(folder, manifest)
    replace(manifest, sha256=weights_digest(folder, manifest)).write(folder)
    for path in folder.glob("*.safetensors"):
        shutil.copymode(folder / MANIFEST, path)  # safetensors writes it private.
