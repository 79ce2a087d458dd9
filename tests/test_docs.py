"""The docs' examples run as typed. Blocks marked `bash` take minutes or need other files."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT, SAMPLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNERS = {
    "sh": ["bash", "-euo", "pipefail", "-c"],
    "python": [sys.executable, "-c"],
    "r": ["Rscript"],
}


def blocks(page):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [(language, code) for language, code in found if language in RUNNERS]


@pytest.fixture(scope="module")
def first_result(tmp_path_factory):
    """What each page starts from: the samples, and the result of the README's first command."""
    folder = tmp_path_factory.mktemp("docs")
    shutil.copytree(SAMPLES, folder / "sample_dreams")
    command = re.search(r"&& dreamcoder (annotate .*)", PAGES[0].read_text(encoding="utf-8"))[1]
    subprocess.run([sys.executable, "-m", "dreamcoder", *command.split()], cwd=folder, check=True)
    return folder


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_examples(page, first_result, tmp_path):
    workspace = shutil.copytree(first_result, tmp_path / "page")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in blocks(page):
        if language == "r":
            if not shutil.which("Rscript"):
                pytest.skip("the rest of this page needs R with lme4")
            (workspace / "example.R").write_text(code)
        result = subprocess.run(
            [*RUNNERS[language], "example.R" if language == "r" else code],
            cwd=workspace,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, f"{code}\n{result.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
