"""The YAML block that note-taking programs put at the top of a text file."""

import json
import re

import yaml

_BLOCK = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_UNQUOTED = re.compile(r"""^(\w+): +([^"'\[{\s].*(?:: | #).*)$""", re.MULTILINE)
_LONGEST = 20_000


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Its values as they were typed, and the text below. Any other block stays in the text."""
    block = _BLOCK.match(text[:_LONGEST])
    if not block or re.search(r"\n---\s*\n\w+:", text[block.end() :]):  # One for each entry.
        return {}, text
    # People leave a colon in a title unquoted.
    source = _UNQUOTED.sub(
        lambda line: f"{line[1]}: {json.dumps(line[2], ensure_ascii=False)}", block[1]
    )
    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(source)):
            return {}, text  # A few aliases can stand for gigabytes.
        found = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}, text
    if not isinstance(found, dict):
        return {}, text
    cells = {k: ", ".join(map(str, v)) if isinstance(v, list) else str(v) for k, v in found.items()}
    return cells, text[block.end() :]
