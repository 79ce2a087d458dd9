"""From reports to a coded table, or to a blank one for coding by hand."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dreamcoder.api.annotate_options import AnnotateOptions
from dreamcoder.api.runner import Progress, Runner, answered, no_progress
from dreamcoder.api.saving import save_blank, save_coded
from dreamcoder.cast.applying import apply_cast, listed_in
from dreamcoder.cast.cast_list import read_cast
from dreamcoder.coders.coder import Coder, Profile
from dreamcoder.coders.pipeline import NO_ANSWER, code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.files import blinding, choosing
from dreamcoder.files.about import About
from dreamcoder.files.output import STDOUT
from dreamcoder.files.reading import Sources, check_options, files_among, read_coded, read_dreams
from dreamcoder.files.updating import check_coded_output
from dreamcoder.files.writing import check_fits_output
from dreamcoder.messages import listing, log
from dreamcoder.records import CodedDream, Status, carried_columns


@dataclass(frozen=True)
class Annotation:
    """All the `rows` of the table, and the `new` ones among them, which this run gave the model."""

    rows: list[CodedDream]
    new: list[CodedDream]
    about: About


def run_annotation(
    inputs: Sources, options: AnnotateOptions, progress: Progress = no_progress
) -> Annotation:
    """Takes the rows, codes those that wait, applies the cast list and writes the output."""
    files, output = files_among(inputs), options.output
    original = work = None
    check_options(inputs, options.reading)
    if output and output != STDOUT:
        whole = options.only_uncoded and not options.taking.keep_columns
        reading, others = options.reading if whole else None, [options.cast] if options.cast else []
        original = check_coded_output(output, files, others, reading, force=options.force)
        work = output.with_name(f"{output.name}.unfinished")
    rows, about = _with_chosen_columns(_take(inputs, options), options), _about(files, options)
    if output:
        check_fits_output(output, rows)
    if options.sampling.blank:
        if output:
            save_blank(output, rows, about, optional=options.sampling.all_categories)
        return Annotation(rows, [], about)

    running = options.running
    named = ModelFolder.open(running.model) if running.model else None
    coder = Runner(progress, running.device, running.backend).coder(named, options.language_model)
    cast = read_cast(options.cast) if options.cast else {}
    if cast and not coder.profile.gives_evidence:
        raise DreamcoderError("--cast needs a model that gives evidence, as the shipped one does.")
    rows = [replace(row, status=Status()) if row.status == NO_ANSWER else row for row in rows]
    if waiting := [index for index, row in enumerate(rows) if row.is_waiting]:
        _check_coded_alike(rows, about, options, coder.profile.name)
        rows = _coded(rows, coder, options, progress, work)
        about = _with_model(about, rows, coder.profile)
    if options.cast:
        rows, about = apply_cast(rows, cast), replace(about, cast_list=options.cast.name)
    if output:
        save_coded(output, rows, about, original, coder.profile.manifests)
    if work:
        work.unlink(missing_ok=True)
    return Annotation(rows, [rows[index] for index in waiting], about)


def _take(inputs: Sources, options: AnnotateOptions) -> list[CodedDream]:
    sampling, taking, reading = options.sampling, options.taking, options.reading
    if options.only_uncoded:
        return read_coded(inputs, reading, need_text=True, adding=True)
    dreams = read_dreams(inputs, reading)
    if options.output and not (sampling.blank or taking.recode) and choosing.are_coded(dreams):
        raise DreamcoderError(
            "The input is a coded table. Add --only-uncoded to code its new rows and keep the "
            "others with your corrections, or --recode to have the model code every row again."
        )
    dreams = choosing.shard(dreams, taking.shard)
    if sampling.sample:
        reports = choosing.holding_reports(dreams, screen=taking.screening)
        dreams = choosing.sample(reports, sampling.sample, sampling.seed, sampling.by)
    return [CodedDream(dream, None) for dream in dreams]


def _with_chosen_columns(rows: list[CodedDream], options: AnnotateOptions) -> list[CodedDream]:
    sampling, taking = options.sampling, options.taking
    kept = choosing.named_columns(rows, taking.keep_columns)
    if sampling.blank and sampling.sample:
        log.info("The sample is blind: shuffled, under neutral keys (--keep-columns adds columns).")
        return blinding.blind_sample(rows, kept, sampling.seed)
    if taking.keep_columns:
        return choosing.with_columns(rows, kept)
    if (sampling.blank or taking.recode) and (earlier := blinding.earlier_coding(rows)):
        log.info(f"Left out the earlier coding: {listing(earlier, 30)}.")
        return choosing.with_columns(rows, {*carried_columns(rows)} - {*earlier})
    return rows


def _check_coded_alike(
    rows: list[CodedDream], earlier: About, options: AnnotateOptions, model: str
) -> None:
    """New rows that are coded otherwise than the earlier ones would seem to differ from them."""
    if not options.cast and (earlier.cast_list or any(map(listed_in, rows))):
        raise DreamcoderError(
            "A cast list was applied to the coded rows, so the new ones need it too. "
            f"Add --cast {shlex.quote(earlier.cast_list or 'FILE')}"
        )
    if others := sorted({row.coder for row in rows if row.is_model_guess} - {model, ""}):
        log.warning(
            f"The earlier rows were coded by {listing(others)}, and the new ones are by {model}. "
            "`stats` allows for the error of each. To have one model code them all, use --recode."
        )
    told = options.reading.dreamer_age or options.reading.age_column
    if told or any(row.dream.age != "adult" for row in rows):
        return
    if earlier.ages.keys() - {"adult"}:
        raise DreamcoderError(
            f"The coded rows' dreamers were taken as {earlier.age_groups}. Give the age for the "
            "new ones with --dreamer-age or --age-column."
        )
    log.info("Every dreamer was taken to be an adult. If not, use --dreamer-age.")


def _coded(
    rows: list[CodedDream],
    coder: Coder,
    options: AnnotateOptions,
    progress: Progress,
    work: Path | None,
) -> list[CodedDream]:
    """A waiting row that names its coder was brought back by a person, so it isn't screened."""
    screened = [options.taking.screening and (row.stale or not row.coder) for row in rows]
    results: dict[int, CodedDream] = {}
    with progress("Coding") as update:
        for screen in True, False:
            own = {i: r.dream for i, r in enumerate(rows) if r.is_waiting and screened[i] == screen}
            coded = code_dreams(coder, list(own.values()), update, work, screen)
            results.update(zip(own, coded, strict=True))
    answered(list(results.values()))
    return [results.get(index, row) for index, row in enumerate(rows)]


def _about(files: Sequence[Path], options: AnnotateOptions) -> About:
    sampling, names = options.sampling, ", ".join(path.name for path in files) or None
    if options.only_uncoded:
        earlier = About.carried(files)
        return replace(earlier, input=earlier.input or names)
    return About(
        input=None if sampling.blank and sampling.sample else names,  # It can tell the condition.
        sample=f"{sampling.sample} reports, seed {sampling.seed}" if sampling.sample else None,
        shard=options.taking.shard,
    )


def _with_model(about: About, rows: list[CodedDream], model: Profile) -> About:
    scores = (item for manifest in model.manifests for item in manifest.weak_categories.items())
    weak = ", ".join(f"{name} (F1 {f1:.0f})" for name, f1 in scores)
    return replace(
        about,
        model=listing(dict.fromkeys(row.coder for row in rows if row.began_with_a_model)),
        base_model=model.base,
        scheme=model.scheme,
        backend=model.backend,
        ages=Counter(row.dream.age for row in rows),
        review_below=None if model.review_below is None else str(model.review_below),
        coded_badly=weak or about.coded_badly,
    )
