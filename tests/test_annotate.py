"""`annotate` and the notebook interface, with the shipped model."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import dreamcoder
from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.engine import Engine
from dreamcoder.coders.pipeline import code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.files.coded.code_columns import EVENT_COLUMNS
from dreamcoder.files.layout.columns import CONTRACT
from dreamcoder.records import Dream
from dreamcoder.scheme.codes import is_character
from tests.helpers import (
    CAFE,
    FIRST_RELEASE,
    SAMPLES,
    SNOW,
    STATION,
    listen,
    read_csv,
    read_sheet,
    write_csv,
    write_xlsx,
)

HOWARD = "Howard was painting the fence. Howard was angry, and then my mother brought some tea."


@pytest.fixture
def dreams(tmp_path):
    rows = [["dreamer", "text", "mail"], ["a", STATION, "x@example.org"], ["b", SNOW, ""]]
    return write_csv(tmp_path / "dreams.csv", rows)


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(Engine, "_folder", property(lambda _: pytest.fail("the model was loaded")))


def test_the_workbook(run, dreams):
    said = run("annotate", dreams, "-o", "coded.xlsx").err
    assert "2 coded" in said
    assert "dreamcoder stats coded.xlsx" in said
    first, second = read_sheet("coded.xlsx")
    assert [name for name in first if name not in EVENT_COLUMNS] == [*CONTRACT, "mail"]
    assert (second["aggression"], second["settings"][0]) == (None, "O")
    assert (first["characters"], first["emotions"]) == ("1FMA; 1MOA", "D AP")
    assert first["evidence"] == "1FMA: My mother; 1MOA: A policeman; D AP: scared"
    assert (second["characters"], second["status"], second["scheme"]) == (None, "ok", "full")
    assert 0 < first["confidence"] <= 1

    book = openpyxl.load_workbook("coded.xlsx")
    sheets = "Dreams, Characters, Emotions, Events, Summary, Frequent characters, Names, About"
    assert book.sheetnames == sheets.split(", ")
    assert (book["Dreams"].freeze_panes, book["Dreams"].auto_filter.ref) == ("C2", "A1:X3")
    assert "before corrections" in book["Summary"]["A1"].value
    assert read_sheet("coded.xlsx", "Characters", 1)[0]["identity"] == "mother"
    assert read_sheet("coded.xlsx", "Emotions", 1)[0]["emotion"] == "apprehension"
    family = next(r for r in read_sheet("coded.xlsx", "Summary", 1) if r["indicator"] == "family")
    assert (family["series"], family["value"]) == ("a", 0.5)
    assert dict(book["About"].values)["Model"] == first["coder"]
    assert sorted(os.listdir()) == ["coded.xlsx", "dreams.csv"]


def test_codes_are_valid_and_evidence_is_a_span(run):
    run("annotate", SAMPLES / "dreams.csv", "--sample", 12, "-o", "coded.jsonl")
    rows = [json.loads(line) for line in Path("coded.jsonl").read_text().splitlines()]
    assert sum(len(row["characters"]) for row in rows) > 12
    for row in rows:
        assert all(is_character(c["code"]) for c in row["characters"])
        for item in row["characters"] + row["emotions"]:
            assert row["text"][item["start"] :].startswith(item["evidence"])
            assert row["confidence"] <= item["confidence"] <= 1


def test_events_are_shown_in_plain_words_and_counted(run):
    write_csv("d.csv", [["text"], ["A dog chased me down the street."]])
    assert "a dog chases the dreamer" in run("annotate", "d.csv", "-o", "coded.xlsx").err
    assert read_sheet("coded.xlsx", "Events", 1)[0]["in words"] == "a dog chases the dreamer"
    assert run("stats", "coded.xlsx", "--format", "csv").counts("ac_index") == {"d": (1, 1)}


def test_the_first_releases_model_gives_what_it_gave(run, dreams):
    first, _ = run("annotate", dreams, "--model", "dreamcoder-hvdc", "-o", "-").rows
    assert first["evidence"] == "1FMA: My mother; 1MOA: A policeman; D AP: scared"
    assert (first["coder"], first["aggression"]) == ("dreamcoder-hvdc d74af231", "not coded")


def test_the_default_model_stays_above_a_floor(run):
    """The samples' codes are model-labelled, and the model wasn't trained on them."""
    scores = json.loads(run("evaluate", SAMPLES / "codes.csv", "--format", "json").out)["scores"]
    floors = {"character": 75, "emotion": 88, "aggression": 40, "friendliness": 45}
    floors |= {"misfortune": 35, "settings": 44, "body_parts": 70}
    assert {n: scores[n]["f1"] for n, floor in floors.items() if scores[n]["f1"] < floor} == {}


@pytest.mark.parametrize("model", ["dreamcoder-tagger", "dreamcoder-hvdc"])
def test_both_backends_agree(run, dreams, model):
    fast, slow = (
        run("annotate", dreams, "-o", "-", "--model", model, "--backend", backend).rows
        for backend in ("ctranslate2", "transformers")
    )
    assert [row["evidence"] for row in fast] == [row["evidence"] for row in slow]
    assert float(fast[0]["confidence"]) == pytest.approx(float(slow[0]["confidence"]), abs=0.1)


def test_a_long_report_is_coded_to_its_end(run, monkeypatch):
    text = f"My mother waved. {f'{SNOW} ' * 50}My mother came back with a policeman."
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    (row,) = run("annotate", "-", "-o", "-").rows
    assert row["status"].startswith("review: coded in 2 pieces")
    assert row["characters"] == "1FMA; 1MOA"


def test_an_answer_that_is_cut_off_is_skipped_not_empty(monkeypatch):
    monkeypatch.setattr("dreamcoder.coders.seq2seq.coder.output_limit", lambda _: 4)
    (row,) = code_dreams(load_coder(ModelFolder.open(FIRST_RELEASE)), [Dream("", "", STATION)])
    assert (row.coding, str(row.status)) == (None, "skipped: unusable model output")


def test_a_warm_run_needs_neither_torch_nor_the_hub(run, dreams):
    run("annotate", dreams, "-o", "-")
    script = (
        "import sys\n"
        "class Absent:\n"
        "    def find_spec(name, *_):\n"
        "        if name in ('torch', 'transformers', 'huggingface_hub'):\n"
        "            raise ModuleNotFoundError(name)\n"
        "sys.meta_path.insert(0, Absent)\n"
        "from dreamcoder.cli.main import main; main()"
    )
    for command in ["annotate", dreams], ["stats"]:
        subprocess.run([sys.executable, "-c", script, *command], check=True, capture_output=True)
    assert read_sheet("coded.xlsx")[0]["emotions"] == "D AP"


def test_help_imports_nothing_heavy():
    script = "import sys, dreamcoder.cli.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "numpy", "pandas", "openpyxl", "ctranslate2"} & set(loaded)


def test_a_failed_download_says_what_to_do(run, dreams, own_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.delenv("HF_HUB_CACHE", raising=False)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "offline machine" in run("annotate", dreams, code=2).err
    assert not Path("coded.xlsx").exists()


@pytest.mark.usefixtures("no_model")
def test_everything_is_checked_before_the_model_loads(run, dreams):
    Path("old.csv").write_text("precious")
    Path("open.xlsx").touch()
    Path("~$open.xlsx").touch()
    long = write_csv("long.csv", [["text"], ["I saw something wonderful. " * 1300]])
    for arguments, message in [
        ([dreams, "-o", "old.csv"], "--force"),
        ([dreams, "-o", dreams, "--force"], "also an input"),
        ([dreams, "-o", "open.xlsx", "--force"], "open in another program"),
        ([dreams, "-o", "nowhere/out.csv"], "no folder"),
        ([dreams, "-o", "out.sav"], ".xlsx, .csv, .jsonl"),
        ([dreams, "missing.csv"], "no file missing.csv"),
        ([dreams, "--series-column", "who"], "no column 'who'"),
        ([dreams, "--keep-columns", "phone"], "no column 'phone'"),
        ([dreams, "--dreamer-age", "elderly"], "adult, teenager, child"),
        ([dreams, "--model", "."], "not a model folder"),
        ([dreams, "--cast", dreams], "series,name,code"),
        ([dreams, "--shard", "3/2"], "K/N"),
        ([long], "Write a .csv"),
    ]:
        assert message in run("annotate", *arguments, code=2).err
    assert Path("old.csv").read_text() == "precious"


def test_a_failed_write_keeps_the_old_file_and_the_work(run, dreams, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("precious")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        assert "No space" in run("annotate", dreams, "-o", "out.csv", "--force", code=2).err
    assert Path("out.csv").read_text() == "precious"
    monkeypatch.setattr(Engine, "map", lambda *_: pytest.fail("the work was done again"))
    run("annotate", dreams, "-o", "out.csv", "--force")
    assert read_csv("out.csv")[0]["emotions"] == "D AP"
    assert sorted(os.listdir()) == ["dreams.csv", "out.csv"]


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_an_interrupted_run_goes_on_to_the_same_table(run):
    rows = [["text"], *([f"My mother gave me {n} apples."] for n in range(2, 200))]
    command = ["annotate", str(write_csv("many.csv", rows)), "-o", "out.csv"]
    work = Path("out.csv.unfinished")
    for stop, code in (signal.SIGINT, 130), (signal.SIGKILL, -9):
        size = work.stat().st_size if work.exists() else 0
        process = subprocess.Popen(
            [sys.executable, "-m", "dreamcoder", *command],
            env=os.environ | {"OMP_NUM_THREADS": "1"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while process.poll() is None and not (work.exists() and work.stat().st_size > size):
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.wait() == code
    assert "Going on" in run(*command).err
    assert read_csv("out.csv") == run(*command[:-1], "-").rows
    assert not work.exists()


def test_saved_work_is_not_used_for_other_input_or_options(tmp_path):
    def resumed(text, age="adult"):
        notes = listen()
        coder = load_coder(ModelFolder.open())
        code_dreams(coder, [Dream("", "", text, age)], saved_work=tmp_path / "work")
        return any("Going on" in line for line in notes)

    assert [resumed(SNOW), resumed(SNOW), resumed(SNOW, "child"), resumed(CAFE)] == [0, 1, 0, 0]


def test_the_cast_overrides_the_model_in_its_series(run):
    path = write_csv("d.csv", [["series", "text"], ["emma", HOWARD], ["tom", HOWARD]])
    emma, tom = run("annotate", path, "--cast", SAMPLES / "cast.csv", "-o", "-").rows
    assert (emma["characters"], emma["emotions"]) == ("1MHA; 1FMA", "1MHA AN")
    assert tom["characters"] == "1MKA; 1FMA"


def test_only_uncoded_keeps_corrections(run, dreams):
    run("annotate", dreams)
    book = openpyxl.load_workbook("coded.xlsx")
    book["Dreams"]["D2"] = "1fma, 1MSA"
    book["Dreams"].append(["a", "3", CAFE])
    book.save("coded.xlsx")
    before = read_sheet("coded.xlsx")
    assert "1 coded" in run("annotate", "coded.xlsx", "--only-uncoded", "--force").err
    after = read_sheet("coded.xlsx")
    coder = f"{before[0]['coder']}, edited by hand"
    edited = before[0] | {"evidence": "1FMA: My mother; D AP: scared", "coder": coder}
    assert after[:2] == [edited, before[1]]
    assert "1FTA" in after[2]["characters"]


@pytest.mark.usefixtures("no_model")
def test_samples_shards_and_carried_columns(run, dreams):
    def ids(*options):
        rows = run("annotate", SAMPLES / "dreams.csv", "--blank", "-o", "-", *options).rows
        assert not any(row["characters"] or row["status"] for row in rows)
        return [(row["series"], row["id"]) for row in rows]

    assert ids("--sample", 5) == ids("--sample", 5) != ids("--sample", 5, "--seed", 1)
    assert [row for k in (1, 2, 3) for row in ids("--shard", f"{k}/3")] == ids()
    assert "mail" not in run("annotate", dreams, "--blank", "-o", "-", "--keep-columns", "none").out
    coded = write_xlsx("c.xlsx", Dreams=[["text", "characters"], [STATION, "1FMA"]])
    assert "1FMA" not in run("annotate", coded, "--blank", "-o", "-").out


def test_the_notebook_interface(run):
    assert run("--version").out == f"dreamcoder {dreamcoder.__version__}\n"
    frame = pd.DataFrame({"report": [STATION, None, SNOW], "night": [1, 2, 3]}, index=[7, 8, 9])
    coded = dreamcoder.annotate(frame)
    assert list(coded.columns) == [*CONTRACT, "night", *EVENT_COLUMNS]
    assert (coded.characters[7], coded.characters[9]) == ("1FMA; 1MOA", "")
    assert pd.isna(coded.characters[8])
    assert dreamcoder.annotate(STATION).emotions.tolist() == ["D AP"]
    assert dreamcoder.annotate([]).empty
    with pytest.raises(dreamcoder.DreamcoderError, match="no column 'dream'"):
        dreamcoder.annotate(frame, text_column="dream")
