"""`dreamcoder annotate`."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from dreamcoder.cli import options
from dreamcoder.cli.terminal import note, progress
from dreamcoder.errors import DreamcoderError, listing, plural
from dreamcoder.records import REVIEW, SKIPPED, CodedDream


@options.with_groups
def annotate(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT",
            help="Text files or a folder of them, CSV, TSV, Excel, JSON Lines, DreamBank XML, "
            "or - for standard input.",
        ),
    ],
    source: options.Source,
    ages: options.Ages,
    output: Annotated[
        Path, Option("--output", "-o", help=".xlsx, .csv or .jsonl; - prints CSV.")
    ] = Path("coded.xlsx"),
    force: options.Force = False,
    split_blank_lines: Annotated[
        bool,
        Option("--split-blank-lines", help="In text, a blank line starts a report."),
    ] = False,
    keep_columns: Annotated[
        list[str] | None,
        Option(help="Carry only these input columns (a,b), or none.", metavar="NAMES"),
    ] = None,
    only_uncoded: Annotated[
        bool,
        Option("--only-uncoded", help="Code a coded table's new rows; keep the rest."),
    ] = False,
    sample: Annotated[int | None, Option(help="Take this many reports at random.", min=1)] = None,
    by: Annotated[
        list[str] | None,
        Option(help="Spread --sample evenly over this column's groups.", metavar="COLUMN"),
    ] = None,
    blank: Annotated[
        bool, Option("--blank", help="Leave the codes empty, for coding by hand.")
    ] = False,
    shard: Annotated[
        str | None, Option(help="Take the Kth of N parts of the rows.", metavar="K/N")
    ] = None,
    seed: options.Seed = 0,
    cast: Annotated[
        Path | None,
        Option(help="A table of series, name and code that overrides the model."),
    ] = None,
    model: options.Model = None,
    backend: options.Backend = "ctranslate2",
    device: options.Device = "auto",
) -> None:
    """Code dream reports: characters, emotions, interactions, fortunes, settings and bodies."""
    from dreamcoder.analysis.cast import apply_cast
    from dreamcoder.coders.coder import load_coder
    from dreamcoder.coders.folder import ModelFolder
    from dreamcoder.coders.pipeline import code_dreams
    from dreamcoder.files import choosing
    from dreamcoder.files.coded.cast_file import read_cast
    from dreamcoder.files.output import STDOUT
    from dreamcoder.files.reading import read_coded, read_dreams
    from dreamcoder.files.writing import is_workbook
    from dreamcoder.reports import saving

    if only_uncoded and (blank or sample or shard):
        raise DreamcoderError(
            "--only-uncoded keeps every row: leave out --blank, --sample, --shard."
        )
    if by and not sample:
        raise DreamcoderError("--by spreads a sample over groups: add --sample N.")
    if output != STDOUT:
        others = [cast] if cast else []
        saving.check_coded_output(output, inputs, others, force=force, in_place=only_uncoded)
    reading = options.read_options(source, ages, split_blank_lines=split_blank_lines)
    if only_uncoded:
        rows = read_coded(inputs, reading, note, need_text=True, adding=True)
    else:
        dreams = choosing.shard(read_dreams(inputs, reading, note), shard)
        if sample:
            dreams = choosing.sample(dreams, sample, seed, note, by or ())
        rows = [CodedDream(dream, None) for dream in dreams]
    rows = choosing.keep_columns(rows, keep_columns)
    saving.check_fits_output(output, rows)
    about: dict[str, object] = {"Input": ", ".join(path.name for path in inputs)}
    about |= {"Sample": f"{sample} reports, seed {seed}"} if sample else {}
    about |= {"Shard": shard} if shard else {}
    if blank:
        saving.save_blank(output, choosing.blind(rows, note), about)
        note(
            f"Wrote {plural(len(rows), 'report')} to code by hand; type 'checked' as the status of "
            f"any that has no codes. Then: dreamcoder evaluate {shlex.quote(str(output))}"
            + (f", or dreamcoder stats CODED --audit {shlex.quote(str(output))}" if sample else "")
        )
        return

    folder, names = ModelFolder.open(model), read_cast(cast, note) if cast else {}
    if names and not folder.manifest.gives_evidence:
        raise DreamcoderError("--cast needs a model that gives evidence, as the shipped one does.")
    work = None if output == STDOUT else output.with_name(f"{output.name}.unfinished")
    waiting = [index for index, row in enumerate(rows) if not row.coding and not row.status]
    with progress("Coding") as update:
        coder = load_coder(folder, note, backend, device)
        results = code_dreams(coder, [rows[index].dream for index in waiting], update, work)
    if cast:
        about["Cast list"] = cast.name
        results = apply_cast(results, names, note)
    for index, result in zip(waiting, results, strict=True):
        rows[index] = result
    groups = Counter(row.dream.age for row in results)
    if set(groups) == {"adult"} and ages == options.Ages():
        note("Every dreamer was taken to be an adult. If not, use --dreamer-age.")
    about |= {
        "Model": folder.manifest.coder,
        "Base model": f"{folder.manifest.base} {folder.manifest.revision or ''}",
        "Scheme": folder.manifest.scheme,
        "Backend": f"{backend}, device {device}",
        "Dreamer's age": ", ".join(f"{age} ({count:,})" for age, count in groups.items()),
        "Review below confidence": str(folder.manifest.review_below),
    }
    if weak := folder.manifest.weak_categories:
        about["Coded badly by the model"] = ", ".join(f"{n} (F1 {s:.0f})" for n, s in weak.items())
    study = None
    if is_workbook(output):
        from dreamcoder.analysis.summary import overview

        study = overview(rows, [folder.manifest])
    saving.save_coded(output, rows, study, about)
    if work:
        work.unlink(missing_ok=True)
    _show_first(results)
    _close(results, len(rows) - len(results), None if output == STDOUT else output)


def _show_first(results: list[CodedDream]) -> None:
    """One report's codes in plain words, so that a user sees at once what was understood."""
    from dreamcoder.plain_words import in_words
    from dreamcoder.scheme.categories import CATEGORIES

    row = next((row for row in results if row.coding and row.coding.items), None)
    if not row or not (coding := row.coding):
        return
    note(f"Report {listing([row.dream.id])} of {listing([row.dream.series])}:")
    for name, codes in coding.codes.items():
        for code in codes:
            words = f' ("{" ".join(code.evidence.split())}")' if code.evidence else ""
            said = in_words(name, code, coding)
            note(f"  {CATEGORIES[name].noun:<13}{code.written:<15} {said}{words}")


def _close(results: list[CodedDream], kept: int, output: Path | None) -> None:
    skipped = Counter(row.status.partition(": ")[2] for row in results if row.state == SKIPPED)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
    line = (
        f"{len(results) - skipped.total():,} coded "
        f"({sum(row.state == REVIEW for row in results):,} for review), "
        f"{skipped.total():,} skipped{f' ({reasons})' if reasons else ''}"
        f"{f', {kept:,} left as they were' if kept else ''}."
    )
    name = shlex.quote(str(output)) if output else "FILE"
    note(f"{line}{f' Wrote {output}.' if output else ''} Next: dreamcoder stats {name}")
