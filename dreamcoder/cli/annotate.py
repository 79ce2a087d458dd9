"""`dreamcoder annotate`."""

import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from dreamcoder.cli import options
from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import REVIEW, SKIPPED, CodedDream, carried_columns
from dreamcoder.reports.terminal import progress

if TYPE_CHECKING:
    from dreamcoder.coders.store.manifest import Manifest
    from dreamcoder.files.options import ReadOptions

_SKIPPED_SHOWN = 5


@dataclass(frozen=True)
class Taking:
    """Which rows and columns of the input are taken, and what for."""

    keep_columns: Annotated[
        list[str] | None,
        Option(help="Carry only these input columns (a,b), or none.", metavar="NAMES"),
    ] = None
    only_uncoded: Annotated[
        bool, Option("--only-uncoded", help="Code a coded table's new rows; keep the rest.")
    ] = False
    recode: Annotated[
        bool, Option("--recode", help="Code all of a coded table again, into another file.")
    ] = False
    no_screening: Annotated[
        bool, Option("--no-screening", help="Code also the answers that seem to hold no dream.")
    ] = False
    sample: Annotated[int | None, Option(help="Take this many reports at random.", min=1)] = None
    by: Annotated[
        list[str] | None,
        Option(help="Spread --sample evenly over this column's groups.", metavar="COLUMN"),
    ] = None
    blank: Annotated[bool, Option("--blank", help="Leave the codes empty, for coding by hand.")] = (
        False
    )
    all_categories: Annotated[
        bool, Option("--all-categories", help="For --blank: also activities, objects, modifiers.")
    ] = False
    shard: Annotated[
        str | None, Option(help="Take the Kth of N parts of the rows.", metavar="K/N")
    ] = None
    seed: options.Seed = 0

    def __post_init__(self) -> None:
        if self.only_uncoded and (self.blank or self.sample or self.shard or self.recode):
            raise DreamcoderError(
                "--only-uncoded keeps every row: leave out --blank, --sample, --shard, --recode."
            )
        if not self.sample:
            refuse_unused("--sample N", by=self.by)
        if not self.blank:
            refuse_unused("--blank", all_categories=self.all_categories)


@options.with_groups
def annotate(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT",
            help="Text files or a folder of them, CSV, TSV, Excel, Word, SPSS, JSON Lines, "
            "DreamBank XML, or - for standard input.",
        ),
    ],
    source: options.Source,
    ages: options.Ages,
    journal: options.Journal,
    taking: Taking,
    output: Annotated[
        Path, Option("--output", "-o", help=".xlsx, .csv or .jsonl; - prints CSV.")
    ] = Path("coded.xlsx"),
    force: options.Force = False,
    cast: Annotated[
        Path | None,
        Option(help="A table of series, name and code that overrides the model."),
    ] = None,
    model: options.Model = None,
    backend: options.Backend = "ctranslate2",
    device: options.Device = "auto",
) -> None:
    """Code dream reports in the Hall/Van de Castle system."""
    from dreamcoder.cast.applying import apply_cast
    from dreamcoder.cast.cast_list import read_cast
    from dreamcoder.coders.coder import load_coder
    from dreamcoder.coders.pipeline import code_dreams
    from dreamcoder.coders.store.model_folder import ModelFolder
    from dreamcoder.files.output import STDOUT
    from dreamcoder.files.reading import check_options
    from dreamcoder.files.writing import is_workbook
    from dreamcoder.reports import saving

    if taking.blank and (cast or model):
        raise DreamcoderError("--blank codes nothing: leave out --cast and --model.")
    reading = options.read_options(source, ages, journal)
    check_options(inputs, reading)
    original = None
    if output != STDOUT:
        whole = reading if taking.only_uncoded and not taking.keep_columns else None
        others = [cast] if cast else []
        original = saving.check_coded_output(output, inputs, others, whole, force=force)
    rows = _take(inputs, reading, taking)
    saving.check_fits_output(output, rows)
    about = _about_input(inputs, taking)
    if taking.blank:
        saving.save_blank(output, rows, about, optional=taking.all_categories)
        name = shlex.quote(str(output))
        log.info(
            f"Wrote {plural(len(rows), 'report')} to code by hand; type 'checked' as the status of "
            f"any that has no codes. Then: dreamcoder evaluate {name}"
            + (f", or dreamcoder stats CODED --audit {name}" if taking.sample else "")
        )
        return

    folder, names = ModelFolder.open(model), read_cast(cast) if cast else {}
    if names and not folder.manifest.gives_evidence:
        raise DreamcoderError("--cast needs a model that gives evidence, as the shipped one does.")
    waiting = [index for index, row in enumerate(rows) if row.is_waiting]
    assumed = ages == options.Ages() and {row.dream.age for row in rows} == {"adult"}
    if waiting:
        _check_coded_alike(about, has_cast=bool(cast), assumed_adult=assumed)
    about |= {"Cast list": cast.name} if cast else {}
    work = None if output == STDOUT else output.with_name(f"{output.name}.unfinished")
    # A waiting row that names its coder was brought back by a person, who cleared its status.
    screened = {
        i for i in waiting if not taking.no_screening and (rows[i].stale or not rows[i].coder)
    }
    with progress("Coding") as update:
        coder = load_coder(folder, backend, device)
        for screen in True, False:
            own = [index for index in waiting if (index in screened) == screen]
            coded = code_dreams(coder, [rows[index].dream for index in own], update, work, screen)
            for index, result in zip(own, coded, strict=True):
                rows[index] = result
    rows = apply_cast(rows, names) if cast else rows
    results = [rows[index] for index in waiting]
    if waiting and assumed:
        log.info("Every dreamer was taken to be an adult. If not, use --dreamer-age.")
    if waiting:
        about |= _about_coding(rows, folder.manifest, f"{backend}, device {device}")
    study = None
    if is_workbook(output):
        from dreamcoder.coders.store.model_folder import shipped_manifests
        from dreamcoder.study.summary import overview

        study = overview(rows, [*shipped_manifests(), folder.manifest])
    saving.save_coded(output, rows, study, about, original)
    if work:
        work.unlink(missing_ok=True)
    _show_first(results)
    _close(results, len(rows) - len(results), None if output == STDOUT else output)


def _take(inputs: list[Path], reading: "ReadOptions", taking: Taking) -> list[CodedDream]:
    from dreamcoder.files import blinding, choosing
    from dreamcoder.files.reading import read_coded, read_dreams

    if taking.only_uncoded:
        rows = read_coded(inputs, reading, need_text=True, adding=True)
    else:
        dreams = read_dreams(inputs, reading)
        if not (taking.blank or taking.recode) and any(map(choosing.is_coded, dreams)):
            raise DreamcoderError(
                "The input is a coded table. Add --only-uncoded to code its new rows and keep the "
                "others with your corrections, or --recode to have the model code every row again."
            )
        dreams = choosing.shard(dreams, taking.shard)
        if taking.sample:
            reports = choosing.holding_reports(dreams, screen=not taking.no_screening)
            dreams = choosing.sample(reports, taking.sample, taking.seed, taking.by or ())
        rows = [CodedDream(dream, None) for dream in dreams]
    kept = choosing.named_columns(rows, taking.keep_columns or ())
    if taking.blank and taking.sample:
        log.info("The sample is blind: shuffled, under neutral keys (--keep-columns adds columns).")
        return blinding.blind_sample(rows, kept, taking.seed)
    if taking.keep_columns:
        return choosing.with_columns(rows, kept)
    if (taking.blank or taking.recode) and (earlier := blinding.earlier_coding(rows)):
        log.info(f"Left out the earlier coding: {listing(earlier, 30)}.")
        return choosing.with_columns(rows, {*carried_columns(rows)} - {*earlier})
    return rows


def _check_coded_alike(about: dict[str, object], *, has_cast: bool, assumed_adult: bool) -> None:
    """New rows that are coded otherwise than the earlier ones would seem to differ from them."""
    if (cast := about.get("Cast list")) and not has_cast:
        raise DreamcoderError(
            f"The cast list {cast} was applied to the coded rows, so the new ones need it too. "
            f"Add --cast {shlex.quote(str(cast))}"
        )
    ages = str(about.get("Dreamer's age"))
    if assumed_adult and ("child" in ages or "teenager" in ages):
        raise DreamcoderError(
            f"The coded rows' dreamers were taken as {ages}. Give the age for the new ones "
            "with --dreamer-age or --age-column."
        )


def _about_input(inputs: list[Path], taking: Taking) -> dict[str, object]:
    blind = taking.blank and taking.sample  # A file's name can tell the condition.
    about: dict[str, object] = {} if blind else {"Input": ", ".join(path.name for path in inputs)}
    about |= {"Sample": f"{taking.sample} reports, seed {taking.seed}"} if taking.sample else {}
    about |= {"Shard": taking.shard} if taking.shard else {}
    if taking.only_uncoded:
        from dreamcoder.reports.workbook import coding_lines

        about |= coding_lines(inputs)
    return about


def _about_coding(rows: list[CodedDream], model: "Manifest", backend: str) -> dict[str, object]:
    ages = Counter(row.dream.age for row in rows)
    weak = ", ".join(f"{name} (F1 {f1:.0f})" for name, f1 in model.weak_categories.items())
    return {
        "Model": listing(dict.fromkeys(row.coder for row in rows if row.began_with_a_model)),
        "Base model": f"{model.base} {model.revision or ''}",
        "Scheme": model.scheme,
        "Backend": backend,
        "Dreamer's age": ", ".join(f"{age} ({count:,})" for age, count in ages.items()),
        "Review below confidence": str(model.review_below),
        **({"Coded badly by the model": weak} if weak else {}),
    }


def _show_first(results: list[CodedDream]) -> None:
    """One report's codes in plain words, so that a user sees at once what was understood."""
    from dreamcoder.scheme.categories import CATEGORIES
    from dreamcoder.scheme.plain_words import in_words

    row = next((row for row in results if row.coding and row.coding.items), None)
    if not row or not (coding := row.coding):
        return
    log.info(f"Report {listing([row.dream.id])} of {listing([row.dream.series])}:")
    for name, codes in coding.codes.items():
        for code in codes:
            words = f' ("{" ".join(code.evidence.split())}")' if code.evidence else ""
            said = in_words(name, code, coding)
            log.info(f"  {CATEGORIES[name].noun:<13}{code.written:<15} {said}{words}")


def _close(results: list[CodedDream], kept: int, output: Path | None) -> None:
    skipped = Counter(row.status.reason for row in results if row.state == SKIPPED)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
    line = (
        f"{len(results) - skipped.total():,} coded "
        f"({sum(row.state == REVIEW for row in results):,} for review), "
        f"{skipped.total():,} skipped{f' ({reasons})' if reasons else ''}"
        f"{f', {kept:,} left as they were' if kept else ''}."
    )
    name = shlex.quote(str(output)) if output else "FILE"
    worded = [
        r.dream for r in results if r.state == SKIPPED and any(map(str.isalpha, r.dream.text))
    ]
    if worded:
        log.info("Skipped, and so in no statistic (the longest first):")
        for dream in sorted(worded, key=lambda dream: -len(dream.text))[:_SKIPPED_SHOWN]:
            place, words = f"{dream.series} {dream.id}", " ".join(dream.text.split())
            log.info(f'  {listing([place])}: "{listing([words])}"')
        log.info(
            f"If one is a dream, clear its status and run: dreamcoder annotate {name} "
            f"--only-uncoded -o {name} --force (--no-screening would have coded them all)."
        )
    log.info(f"{line}{f' Wrote {output}.' if output else ''} Next: dreamcoder stats {name}")
