"""What a workbook's About sheet says of how it was made."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, get_args

from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.tables import EXCEL
from dreamcoder.files.own_sheets import about_cells

_AGE_GROUP = re.compile(r"(\w+) \(([\d,]+)\)")


@dataclass(frozen=True)
class About:
    """Each field is a line, under the label that it is annotated with. None leaves it out."""

    input: Annotated[str | None, "Input"] = None
    sample: Annotated[str | None, "Sample"] = None
    shard: Annotated[str | None, "Shard"] = None
    cast_list: Annotated[str | None, "Cast list"] = None
    model: Annotated[str | None, "Model"] = None
    base_model: Annotated[str | None, "Base model"] = None
    scheme: Annotated[str | None, "Scheme"] = None
    backend: Annotated[str | None, "Backend"] = None
    ages: Annotated[Mapping[str, int], "Dreamer's age"] = field(default_factory=dict)
    review_below: Annotated[str | None, "Review below confidence"] = None
    coded_badly: Annotated[str | None, "Coded badly by the model"] = None
    statistics_of: Annotated[str | None, "Statistics of"] = None
    coders: Annotated[str | None, "Coders"] = None
    options: Annotated[str | None, "Options"] = None
    warnings: Annotated[Sequence[str], "Warning"] = ()
    categories: Annotated[str | None, "Categories coded"] = None
    not_coded: Annotated[str | None, "Not coded"] = None
    checksum: Annotated[str | None, "Checksum of the codes"] = None
    norms: Annotated[str | None, "Norms"] = None
    locked: Annotated[str | None, "Locked sheets"] = None

    @classmethod
    def read(cls, path: Path) -> "About":
        """Without the warnings, and empty unless the file is a workbook with our About sheet."""
        cells = about_cells(path) if path.suffix.lower() in EXCEL else {}
        found: dict[str, Any] = {n: cell_text(cells[k]) for n, k in _LABELS.items() if k in cells}
        groups = _AGE_GROUP.findall(found.pop("ages", ""))
        return cls(**found, ages={age: int(count.replace(",", "")) for age, count in groups})

    @classmethod
    def carried(cls, files: Sequence[Path], *, whole: bool = True) -> "About":
        """What the one input says of its codes, for a workbook that is made from it.

        Unless that is `whole`, it has no line on all the rows, which can name other dreamers.
        """
        about = cls.read(files[0]) if len(files) == 1 else cls()
        about = replace(about, statistics_of=None, coders=None, options=None)
        return about if whole else replace(about, input=None, sample=None, shard=None, ages={})

    @property
    def age_groups(self) -> str:
        return ", ".join(f"{age} ({count:,})" for age, count in self.ages.items())

    def lines(self) -> dict[str, object]:
        lines: dict[str, object] = {}
        for name, label in _LABELS.items():
            if name == "warnings":
                lines |= {f"{label} {n}": line for n, line in enumerate(self.warnings, 1)}
            elif name == "ages" and self.ages:
                lines[label] = self.age_groups
            elif isinstance(value := getattr(self, name), str):
                lines[label] = value
        return lines


_LABELS: dict[str, str] = {line.name: get_args(line.type)[1] for line in fields(About)}
