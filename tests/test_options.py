"""One declaration of an option serves the help, the command line and a notebook."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dreamcoder
from dreamcoder.api.evaluate_options import EvaluateOptions
from dreamcoder.api.keywords import from_keywords

COMMANDS = ["annotate", "stats", "evaluate", "train", "compare-llm"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_is_whole_and_has_an_example_and_no_python_type(run, command):
    shown = run(command, "--help").out
    assert f"Example: dreamcoder {command} " in shown
    assert re.findall(r"<.*>|…", shown) == []


def test_the_help_has_the_everyday_options_first(run):
    everyday, _, rest = run("evaluate", "--help").out.partition("Reading the tables")
    assert all(f" {name} " in everyday for name in ("--predictions", "--model", "--series"))
    assert len(re.findall(r"^. --", everyday, re.M)) <= 8
    assert all(f" {name} " in rest for name in ("--sheet", "--versus", "--protocol", "--epochs"))


def test_the_package_is_light_and_has_its_names():
    script = "import sys, dreamcoder; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "typer"} & set(loaded)
    assert all(getattr(dreamcoder, name) for name in dir(dreamcoder))


def test_keywords_are_converted():
    given = {"series": np.array([1, 2]), "output": "r.xlsx", "seed": np.int64(3), "model": None}
    given |= {"characters_column": ["a", "b"], "dreamer_age": 9, "versus": pd.DataFrame({"a": [1]})}
    options = from_keywords(EvaluateOptions, given)
    assert (options.series, options.output) == (("1", "2"), Path("r.xlsx"))
    assert (options.reading.characters_column, options.reading.dreamer_age) == ("a,b", "child")
    assert options.folding.training.changes.seed == 3
    assert options.testing.versus[0].header == ["a"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"force": "no"}, "force is"),
        ({"output": 3}, "output is"),
        ({"folds": 1}, "2 or more"),
        ({"predictions": 3}, "a path or a DataFrame"),
        ({"entry_start": "Dream"}, "no option entry_start"),
        ({"dreamer_age": "yrs"}, "--age-column"),
    ],
)
def test_bad_keywords_are_refused(keywords, message):
    with pytest.raises(dreamcoder.DreamcoderError, match=message):
        from_keywords(EvaluateOptions, keywords)


def test_a_flag_that_is_left_out_leaves_the_recipes_setting(run, lessons, monkeypatch):
    def stop(_runner, _rows, _folder, settings, _start):
        raise dreamcoder.DreamcoderError(f"{settings.paper_conditions} {settings.all_weights}.")

    monkeypatch.setattr("dreamcoder.api.runner.Runner.train", stop)
    command = "train", lessons, "-o", "model", "--preset", "paper"
    assert "True True." in run(*command, code=2).err
    assert "True False." in run(*command, "--lora", code=2).err


def test_a_stage_of_a_recipe_is_chosen(run, lessons, monkeypatch):
    def stop(_runner, _rows, _folder, settings, _start):
        raise dreamcoder.DreamcoderError(f"seed {settings.seed}.")

    monkeypatch.setattr("dreamcoder.api.runner.Runner.train", stop)
    Path("recipe.toml").write_text("[first]\nseed = 1\n[second]\nseed = 2")
    train = "train", lessons, "-o", "model", "--recipe", "recipe.toml"
    folds = "evaluate", lessons, "--protocol", "series", "--recipe", "recipe.toml"
    for command in train, folds:
        assert "seed 2." in run(*command, "--stage", "second", code=2).err
        assert "first, second" in run(*command, "--stage", "third", code=2).err
    assert "--stage" in run(*folds, code=2).err
