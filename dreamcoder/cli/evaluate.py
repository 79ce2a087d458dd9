"""`dreamcoder evaluate`."""

import json

from dreamcoder.api.evaluate_options import EvaluateOptions
from dreamcoder.cli.command import Format, Gold, command
from dreamcoder.reports.terminal import progress


@command
def evaluate(gold: Gold, options: EvaluateOptions, form: Format = "table") -> None:
    """Score a model, or other coders, against human codes."""
    from dreamcoder.api.evaluate import run_evaluation
    from dreamcoder.reports.evaluation_screen import show_report

    report = run_evaluation(gold, options, progress)
    if form == "json":
        print(json.dumps(report.as_json(), indent=1))
    else:
        show_report(report)
