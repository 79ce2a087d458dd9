"""When a model codes something badly. It loads no heavy library, as every command asks."""

from typing import NamedTuple

#: Below this F1, a model's code is more often wrong than right.
WEAK_BELOW = 50


class Weakness(NamedTuple):
    """What a model codes badly. With no F1, it isn't known to do better."""

    what: str
    f1: float | None

    @property
    def score(self) -> str:
        return "not measured" if self.f1 is None else f"F1 {self.f1:.0f}"

    def __str__(self) -> str:
        verb = "may code" if self.f1 is None else "codes"
        return f"the model {verb} {self.what} badly ({self.score})"
