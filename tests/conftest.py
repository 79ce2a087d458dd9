import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from dreamcoder.cli.main import main
from dreamcoder.messages import log
from tests.helpers import DREAMBANK, LESSONS, Result, write_csv

# Idle threads of one test would else spin on the core that the other needs.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the program in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["dreamcoder", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop, monkeypatch.context() as patch:
            patch.setattr(log, "propagate", False)  # pytest can't pass on a name that isn't UTF-8.
            main()
        result = Result(stop.value.code or 0, *capsys.readouterr())
        assert result.code == code, result.err
        return result

    return run


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """Keeps a test's throwaway models and replies out of the user's cache."""
    monkeypatch.setenv("DREAMCODER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def dreambank():
    if not (DREAMBANK / "coded_dreams.xml").exists():
        pytest.skip("DreamBank's files are not here; set DREAMBANK_DATA to their folder")
    return DREAMBANK


@pytest.fixture
def lessons(tmp_path):
    return write_csv(tmp_path / "lessons.csv", LESSONS)


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    """An untrained T5 with Flan-T5's layout and tokenizer, small enough to train in seconds."""
    import torch
    import transformers

    from dreamcoder.coders.store.download import base_folder
    from dreamcoder.coders.store.model_folder import ModelFolder

    folder = tmp_path_factory.mktemp("tiny-t5")
    transformers.set_seed(0)
    config = transformers.T5Config(
        d_model=32,
        d_kv=16,
        d_ff=64,
        num_layers=2,
        num_heads=4,
        feed_forward_proj="gated-gelu",
        decoder_start_token_id=0,
        tie_word_embeddings=False,
    )
    model = transformers.T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.shared.weight) * 0.1)
    model.save_pretrained(folder)
    for name in "tokenizer.json", "tokenizer_config.json":
        shutil.copyfile(base_folder(ModelFolder.open()) / name, folder / name)
    return folder
