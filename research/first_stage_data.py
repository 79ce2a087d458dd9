"""Chooses the model-labelled reports that the tagger's first stages learn from.

    python research/first_stage_data.py DATA FOLDER

FOLDER then holds the files that the tagger's recipes name. More labels buy little, so each stage
takes only some of them, with all that have activities, objects and modifiers.
"""

import json
import random
import shutil
import sys
from pathlib import Path

FIRST, NEWER = 3985, 3600


def main() -> None:
    data, folder = map(Path, sys.argv[1:3])
    labelled = (data / "model_labelled.jsonl").read_bytes().splitlines(keepends=True)
    invented = (data / "invented.jsonl").read_bytes().splitlines(keepends=True)
    whole = [line for line in labelled if "activity" in json.loads(line)["events_coded"]]
    newer = random.Random(0).sample(labelled[FIRST:], NEWER)
    files = {
        "first.jsonl": labelled[:FIRST],
        "more.jsonl": [*whole, *invented, *newer],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (folder / name).write_bytes(b"".join(lines))
    shutil.copyfile(data / "human_codes_with_evidence.jsonl", folder / "human.jsonl")


if __name__ == "__main__":
    main()
