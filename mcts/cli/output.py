"""What `--json` prints."""

import dataclasses
import math
from typing import Any


def plain(value: Any) -> Any:
    """As JSON data, in which an infinite number, such as an untried move's score, is null."""
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return {name: plain(each) for name, each in value._asdict().items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
