"""From a caller's keywords to the groups of options that a workflow takes."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

T = TypeVar("T")


def filled(group: type[T], given: Mapping[str, Any]) -> T:
    """The dataclass `group` with the values that `given` has for it. None leaves the default."""
    names = (field.name for field in fields(group))  # type: ignore[arg-type]
    return group(**{name: given[name] for name in names if given.get(name) is not None})
