"""Devices, downloads and conversion, on machines unlike the one that runs the tests."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from dreamcoder.coders.weights import torch_device
from tests.helpers import SAMPLES, STATION, write_csv


def test_auto_ends_on_the_cpu_where_a_card_cannot_compute(run, monkeypatch):
    if torch.cuda.is_available():
        pytest.skip("this machine has a GPU that works")
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    command = "annotate", write_csv("d.csv", [["text"], [STATION]]), "-o", "-"
    result = run(*command)
    assert "so this runs on the CPU" in result.err
    assert result.rows[0]["characters"] == "1FMA; 1MOA"
    assert "Use --device cpu" in run(*command, "--device", "cuda", code=2).err


def test_the_card_that_was_named_is_the_one_used(monkeypatch):
    asked = []
    monkeypatch.setattr(torch, "ones", lambda n, device: asked.append(device) or torch.zeros(n))
    torch_device("cuda:1")
    assert asked == ["cuda:1"]


@pytest.mark.usefixtures("own_cache")
def test_conversion_needs_no_torch_and_runs_nothing_from_the_users_folder(
    run, tmp_path, monkeypatch
):
    Path("random.py").write_text("raise SystemExit('the random.py of the user was run')")
    (tmp_path / "absent").mkdir()
    for name in "torch", "peft":
        (tmp_path / "absent" / f"{name}.py").write_text(f"raise ModuleNotFoundError(name='{name}')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "absent"), prepend=os.pathsep)
    (row,) = run("annotate", write_csv("d.csv", [["text"], [STATION]]), "-o", "-").rows
    assert row["characters"] == "1FMA; 1MOA"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("full", ["stdout", "stderr"])
def test_output_to_a_full_disk_gives_no_traceback(full, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    arguments = ["--version"] if full == "stdout" else ["train", "absent.csv", "-o", "."]
    with open("/dev/full", "w") as disk:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, full: disk}
        result = subprocess.run([sys.executable, "-m", "dreamcoder", *arguments], **streams)
    assert result.returncode == 2
    assert full == "stderr" or result.stderr.count(b"\n") == result.stderr.count(b"No space") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_file_name_that_is_not_utf8_is_scored(run):
    name = shutil.copy(SAMPLES / "audit.csv", os.fsdecode(b"caf\xe9.csv"))
    run(
        "evaluate", SAMPLES / "audit.csv", "--series", "emma", "--predictions", name, "-o", "r.xlsx"
    )
    assert Path("r.xlsx").exists()


@pytest.mark.usefixtures("own_cache")
def test_a_disk_that_fills_in_training_gives_a_message(run, lessons, tiny_base):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, before[1]))
    try:
        result = run("train", lessons, "--base", tiny_base, "--epochs", 1, "-o", "m", code=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert "Free some space" in result.err
