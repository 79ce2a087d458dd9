"""`train` and model folders, on a tiny T5 and on the shipped adapter."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.store.model_folder import SHIPPED, ModelFolder
from dreamcoder.coders.weights import load_model, load_t5
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.records import Dream
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.statistics.measures import INDICATORS
from dreamcoder.text.letters import fingerprint
from dreamcoder.training import int8
from dreamcoder.training import run as training
from dreamcoder.training.examples import tie
from dreamcoder.training.seq2seq import task as seq2seq
from dreamcoder.training.settings import Settings, read_recipe
from dreamcoder.training.tagger.packed import encode
from dreamcoder.training.variants import PAPER, with_variants
from tests.codings import character, coding_of, emotion
from tests.helpers import CAFE, FIRST_RELEASE, LESSONS, ROOT, SNOW, STATION, write_csv

pytestmark = pytest.mark.usefixtures("own_cache")


def manifest(folder="model"):
    return ModelFolder.open(folder).manifest


@pytest.mark.parametrize(("target", "epochs"), [("evidence", 100), ("tagger", 60)])
def test_a_tiny_model_learns_survives_a_kill_and_codes(run, lessons, tiny_base, target, epochs):
    command = ["train", lessons, "--base", tiny_base, "--variant", target, "--all-weights"]
    command += ["--epochs", epochs, "--rate", 0.01]
    process = subprocess.Popen(
        [sys.executable, "-m", "dreamcoder", *map(str, command), "-o", "model"]
    )
    while process.poll() is None and not list(Path().glob("model.unfinished/checkpoint.pt")):
        time.sleep(0.02)
    process.kill()
    process.wait()
    assert "other data or settings" in run(*command, "--seed", 1, "-o", "model", code=2).err
    assert "Resuming from step" in run(*command, "-o", "model").err
    run(*command, "-o", "unbroken")
    assert manifest().sha256 == manifest("unbroken").sha256
    assert not Path("model.unfinished").exists()

    for backend in "ctranslate2", "transformers":
        rows = run("annotate", lessons, "--model", "model", "--backend", backend, "-o", "-").rows
        assert [row["evidence"] for row in rows] == [row[-1] for row in LESSONS[1:]]
    assert manifest().fingerprints == sorted(map(fingerprint, [STATION, CAFE, SNOW]))
    if target == "tagger":
        assert manifest().categories == ("characters", "emotions")
    else:
        network = load_model(ModelFolder.open("model"), merge=True)
        assert not torch.equal(network.lm_head.weight, network.shared.weight)
    assert "policeman" not in Path("model/manifest.json").read_text()
    assert {path.suffix for path in Path("model").iterdir()} == {".json", ".safetensors"}


def test_the_first_releases_adapter_can_be_trained_further(run, lessons):
    options = "--epochs", 1, "--leave-out", "b", "--int8", "--variant", "evidence"
    run("train", lessons, "-o", "model", *options)
    shipped = manifest(FIRST_RELEASE)
    assert (manifest().weights, manifest().revision) == ("adapter", shipped.revision)
    assert set(manifest().fingerprints) == {*shipped.fingerprints, fingerprint(STATION)}
    assert manifest().coder != shipped.coder
    assert manifest().runs[:-1] == shipped.runs
    assert shipped.errors and not manifest().errors
    assert manifest().biases == shipped.biases


def test_a_small_model_that_writes_its_codes_is_not_rounded(run, lessons, tiny_base):
    options = "--base", tiny_base, "--variant", "comma", "--all-weights", "--epochs", 1
    run("train", lessons, "-o", "model", *options)

    def first_tokens(backend):
        coder = load_coder(ModelFolder.open("model"), backend)
        sources = [coder._ids(Dream("", "", text)) for text in (STATION, CAFE, SNOW)]
        ((_, answers),) = coder._engine.map(lambda generate, rows: generate(rows), [sources])
        return [number for answer in answers for token in answer[:5] for number in token]

    assert first_tokens("ctranslate2") == pytest.approx(first_tokens("transformers"), abs=1e-4)
    assert ModelFolder.open().precision == ModelFolder.open(FIRST_RELEASE).precision == "int8"


def test_a_bias_moves_the_answers_of_both_backends(run):
    shutil.copytree(FIRST_RELEASE, "model")
    replace(manifest(), biases={"mother": -100}).write(Path("model"))
    assert ModelFolder.open("model").key != ModelFolder.open(FIRST_RELEASE).key
    write_csv("t.csv", [["text"], [STATION]])
    for backend in "ctranslate2", "transformers":
        (row,) = run("annotate", "t.csv", "--model", "model", "--backend", backend, "-o", "-").rows
        assert "1MOA" in row["characters"] and "1FMA" not in row["characters"]


@pytest.mark.parametrize(
    ("biases", "message"),
    [
        ("{ 'dead group' = 1 }", "isn't one token"),
        ("{ dead = 'up' }", "Expected `float`"),
        ("1", "kind"),
    ],
)
def test_unusable_biases_are_refused_before_training(
    run, lessons, tiny_base, monkeypatch, biases, message
):
    monkeypatch.setattr(training, "fit", lambda *_: pytest.fail("training began"))
    Path("r.toml").write_text(f"base = '{tiny_base}'\nbiases = {biases}")
    refusal = run("train", lessons, "--recipe", "r.toml", "-o", "model", code=2).err
    assert message in refusal


def test_two_first_runs_at_once_share_one_conversion(run, lessons, tiny_base, own_cache):
    run("train", lessons, "-o", "model", "--base", tiny_base, "--variant", "evidence")
    command = [sys.executable, "-m", "dreamcoder", "annotate", lessons, "--model", "model"]
    both = [subprocess.Popen([*command, "--shard", f"{k}/2", "-o", f"{k}.csv"]) for k in (1, 2)]
    assert [process.wait() for process in both] == [0, 0]
    assert len([path for path in own_cache.iterdir() if path.is_dir()]) == 1
    # An untrained model's answers are unusable, which must not pass for "no characters".
    assert "3 skipped: unusable model output" in run("stats", "1.csv", "2.csv", code=2).err


def test_a_recipe_runs_its_stages_in_order(run, lessons, tiny_base):
    write_csv("first.csv", LESSONS[:2])
    Path("r.toml").write_text(
        f"epochs = 1\n[one]\ndata = 'first.csv'\nbase = '{tiny_base}'\n"
        "[two]\ndata = 'lessons.csv'\nrate = 0.01\nname = 'ours'\n"
    )
    run("train", ".", "--recipe", "r.toml", "-o", "model")
    assert [(r["dreams"], r["rate"]) for r in manifest().runs] == [(1, 3e-4), (3, 0.01)]
    assert manifest().name == "ours"
    assert [path.name for path in Path().glob("model*")] == ["model"]
    Path("r.toml").write_text("epoch = 1")
    assert (
        "no setting 'epoch'" in run("train", lessons, "--recipe", "r.toml", "-o", "m", code=2).err
    )


def test_keep_start_moves_each_weight_back_towards_its_start(run, lessons, tiny_base):
    run("train", lessons, "--base", tiny_base, "--all-weights", "-o", "start")
    for name, share in ("free", 0), ("kept", 0.25):
        Path("r.toml").write_text(f"all_weights = true\nrate = 0.01\nkeep_start = {share}")
        run("train", lessons, "--recipe", "r.toml", "--from", "start", "-o", name)
    for file in "model.safetensors", "heads.safetensors":
        start, free, kept = (load_file(Path(name, file)) for name in ("start", "free", "kept"))
        assert max((free[key] - start[key]).abs().max() for key in start) > 0.005
        expected = {key: 0.75 * free[key] + 0.25 * start[key] for key in start}
        torch.testing.assert_close(kept, expected)


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_models_are_the_recipes(name):
    recipe = ROOT / "research" / "recipes" / f"{name.removeprefix('dreamcoder-')}.toml"
    shipped = ModelFolder.open(name)
    for stage, made in zip(read_recipe(recipe), shipped.manifest.runs, strict=True):
        assert stage.settings.recorded().items() <= made.items()
    assert sum(path.stat().st_size for path in shipped.path.iterdir()) <= 30e6


def test_the_kept_first_stage_is_the_default_models():
    first, default = manifest(ROOT / "research" / "models" / "tagger-stage-one"), manifest(None)
    assert first.runs == default.runs[:-1]
    assert first.categories == default.categories == tuple(CATEGORIES)


def test_a_base_without_its_tokenizer_is_refused(run, lessons, tiny_base):
    shutil.copytree(tiny_base, "base", ignore=shutil.ignore_patterns("tokenizer*"))
    assert "has no tokenizer" in run("train", lessons, "--base", "base", "-o", "m", code=2).err


def test_a_windows_clones_line_ends_leave_the_converted_models_key(tmp_path):
    shipped = ModelFolder.open()
    clone = shutil.copytree(shipped.path, tmp_path / "clone")
    for path in clone.glob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert ModelFolder.open(clone).key == shipped.key


def test_the_default_model_has_its_error_for_every_indicator():
    default = manifest(None)
    assert {measure.key for measure in INDICATORS} <= default.errors.keys()
    assert default.scores.keys() == set(default.categories)


def test_the_default_model_learns_from_bare_codes_of_some_categories(run, monkeypatch):
    monkeypatch.delenv("DREAMCODER_CACHE")  # The default model is converted there already.
    text = "A dog chased my sister."
    write_csv("t.csv", [["text", "characters", "aggression"], [text, "1ANI; 1FTA", "1ANI 6> 1FTA"]])
    assert "Tied 3 codes to words" in run("train", "t.csv", "-o", "model", "--epochs", 1).err
    default = manifest(None)
    assert manifest().coder != default.coder and manifest().runs[:-1] == default.runs
    assert (manifest().categories, manifest().thresholds) == (
        default.categories,
        default.thresholds,
    )
    assert not manifest().errors and manifest().weak_categories == default.weak_categories
    refusal = run("train", "t.csv", "--from", "model", "--variant", "comma", "-o", "m", code=2)
    assert "is a tagger model" in refusal.err


def test_only_checked_rows_of_a_models_table_are_learnt(run, tiny_base):
    rows = [[*row, "ok", "dreamcoder-hvdc 12345678"] for row in LESSONS[1:]]
    table = [[*LESSONS[0], "status", "coder"], *rows]
    command = ["train", "t.csv", "-o", "model", "--base", tiny_base]
    write_csv("t.csv", table)
    assert "type 'checked'" in run(*command, code=2).err
    rows[1][-2] = "checked"
    write_csv("t.csv", table)
    run(*command)
    assert manifest().fingerprints == [fingerprint(CAFE)]


def test_codes_are_tied_to_the_likeliest_mentions():
    guess = coding_of(
        (
            character("1MKA", "Howard", 0),
            character("1FSA", "a girl", 9),
            character("1MSA", "a man", 20),
        ),
        (emotion("SD", "D", "upset", 30),),
    )
    human = coding_of(tuple(map(character, ["1MSA", "1MHA", "2ANI"])), (emotion("AP", "D"),))
    assert [item.evidence for item in tie(human, guess).items] == ["a man", "Howard", None, "upset"]


def test_nothing_but_a_model_is_ever_replaced(run, lessons, tiny_base):
    command = ["train", lessons, "--base", tiny_base, "--epochs", 1, "-o"]
    Path("papers").mkdir()
    Path("papers/thesis.txt").touch()
    assert "not a model folder" in run(*command, "papers", "--force", code=2).err
    run(*command, "model")
    assert "--force" in run(*command, "model", code=2).err
    run(*command, "model", "--force", "--seed", 3)
    assert manifest().runs[0]["seed"] == 3
    assert "not a usable T5" in run("train", lessons, "--base", "papers", "-o", "m", code=2).err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "Upgrade dreamcoder"),
        ({"target": "verse"}, "needs verse. Upgrade dreamcoder"),
        ({"fingerprints": None}, "damaged"),
        ({"sha256": "0" * 64}, "not those that its manifest describes"),
        ({"weights": "full"}, "never from a pickle"),
    ],
)
def test_a_folder_that_does_not_fit(tmp_path, change, message):
    path = shutil.copytree(FIRST_RELEASE, tmp_path / "model") / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(DreamcoderError, match=message):
        ModelFolder.open(path.parent)


def test_the_papers_preset_trains_every_weight_on_its_own_target(run, lessons, tiny_base):
    run("train", lessons, "--preset", "paper", "--base", tiny_base, "-o", "model")
    before, after = (load_file(Path(f) / "model.safetensors") for f in (tiny_base, "model"))
    assert not any(torch.equal(before[name], after[name]) for name in before)
    assert (manifest().kind, manifest().target, manifest().scheme) == (
        "seq2seq",
        "baseline",
        "merged",
    )
    assert manifest().runs[0]["epochs"] == 15


def test_the_papers_sizes():
    large = with_variants(PAPER, ["size_large", "comma"])
    assert (large.base, large.target) == ("MBZUAI/LaMini-Flan-T5-783M", "comma")
    assert with_variants(Settings(), ["size_small"]).base == "google/flan-t5-small"
    with pytest.raises(DreamcoderError, match="one of"):
        with_variants(PAPER, ["comma", "marker"])


@pytest.mark.parametrize("target", ["evidence", "tagger"])
def test_frozen_layers_stay_as_they_are(run, lessons, tiny_base, target):
    options = "--base", tiny_base, "--variant", target, "--frozen-layers", 1, "--int8"
    run("train", lessons, "-o", "model", *options)
    before, after = (load_file(Path(f) / "model.safetensors") for f in (tiny_base, "model"))
    changed = {name for name in after if not torch.equal(before[name], after[name])}
    blocks = {name.partition(".layer.")[0] for name in changed}
    decoder = {"decoder.block.0", "decoder.block.1"} if target == "evidence" else set()
    assert blocks == {"encoder.block.1", *decoder}
    assert manifest().runs[-1]["frozen_layers"] == 1


def test_int8_and_parts_give_the_gradient_of_the_whole_batch(tiny_base, lessons, monkeypatch):
    start = training._start(Settings(base=str(tiny_base)), None, "comma", "cpu")
    network, task = start.network, seq2seq.Task(start, read_coded([lessons], ReadOptions()))
    for weight in network.parameters():
        if weight.requires_grad:
            torch.nn.init.normal_(weight, std=0.02)
    batch = [(list(range(5, 9 + 7 * n)), list(range(20, 56 - 4 * n))) for n in range(6)]

    def gradient(size):
        network.zero_grad()
        monkeypatch.setattr(seq2seq, "_CPU_PART", size)
        task.add_gradients(batch)
        return torch.cat([w.grad.flatten() for w in network.parameters() if w.requires_grad])

    whole = gradient(6)
    assert torch.allclose(whole, gradient(2), atol=1e-5)
    if int8.AVAILABLE:
        int8.use_int8(network)
        # Some difference shows that the rounded products were really used.
        assert 1e-3 < (gradient(6) - whole).norm() / whole.norm() < 0.1


def test_packed_reports_get_the_states_that_they_get_alone(tiny_base):
    network, rows = load_t5(tiny_base, "tagger").eval(), [[5, 9, 1], list(range(20, 60)), [7]]
    for row, states in zip(rows, encode(network.encoder, rows), strict=True):
        torch.testing.assert_close(states, network(torch.tensor([row])).last_hidden_state[0])
