"""Chooses the reports that each stage of the taggers learns from.

    python research/first_stage_data.py DATA FOLDER

FOLDER then holds the files that the tagger's recipes name. More labels buy little, so each stage
takes only some of them, with all that have activities, objects and modifiers.
"""

import json
import random
import sys
from pathlib import Path

FIRST, NEWER, YOUNG = 3985, 3600, 250
#: For the large encoder, which takes three times as long over each report.
LARGE_FIRST, LARGE_INVENTED = 2400, 300


def drawn(lines: list[bytes], count: int) -> list[bytes]:
    return random.Random(0).sample(lines, count)


def is_young(line: bytes) -> bool:
    """Jasmine's labels call a teenager's friends adults, which the human coders don't."""
    row = json.loads(line)
    return row["dreamer_age"] != "adult" and not row["series"].startswith("jasmine")


def main() -> None:
    data, folder = map(Path, sys.argv[1:3])
    labelled, invented, human = (
        (data / f"{name}.jsonl").read_bytes().splitlines(keepends=True)
        for name in ("model_labelled", "invented", "human_codes_with_evidence")
    )
    first = labelled[:FIRST]
    whole = [line for line in labelled if "activity" in json.loads(line)["events_coded"]]
    others = sorted({*first} - {*whole})
    files = {
        "first.jsonl": first,
        "more.jsonl": [*whole, *invented, *drawn(labelled[FIRST:], NEWER)],
        "large.jsonl": [*whole, *drawn(invented, LARGE_INVENTED), *drawn(others, LARGE_FIRST)],
        "human.jsonl": human,
        "mixed.jsonl": [*human, *drawn([*filter(is_young, first)], YOUNG)],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (folder / name).write_bytes(b"".join(lines))


if __name__ == "__main__":
    main()
