"""`dreamcoder compare-llm`."""

import json

from dreamcoder.api.compare_llm_options import CompareOptions
from dreamcoder.cli.command import Format, Gold, command
from dreamcoder.messages import plural
from dreamcoder.reports.terminal import figure, progress, say, show_table


@command
def compare_llm(gold: Gold, options: CompareOptions, form: Format = "table") -> None:
    """Compare a few-shot language model with a trained one."""
    import msgspec

    from dreamcoder.api import compare_llm as workflow
    from dreamcoder.evaluation.few_shot import METRICS
    from dreamcoder.evaluation.scores import MAIN

    result = workflow.compare_llm(gold, options, progress)
    if form == "json":
        print(json.dumps(msgspec.to_builtins(result), indent=1))
        return
    dreams = plural(result.dreams, "dream")
    say(f"dreamcoder {result.version} | {result.scheme} scheme | {dreams} | seed {result.seed}")
    show_table(
        "F1, pooled (and for whole characters, per dream too)",
        ["model", "examples", "scored", "failed", *METRICS, "per dream", "unusable", "s/dream"],
        (
            [
                *(row.model, figure(row.shots, "d"), row.dreams, row.failed),
                *(figure(row.scores[metric].f1) for metric in METRICS),
                figure(row.per_dream["character"].f1),
                figure(row.unusable, ".0%"),
                figure(row.seconds_per_dream, ".2f"),
            ]
            for row in result.results
        ),
    )
    if options.codebook:
        coders = [row for row in result.results if row.shots is None]
        show_table(
            "F1 by category, pooled",
            ["category", *(row.model for row in coders)],
            (
                [name, *(figure(r.scores[m].f1 if m in r.scores else None) for r in coders)]
                for name, m in MAIN.items()
            ),
        )
