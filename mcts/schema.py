"""Settings that are declared once, as fields of a msgspec Struct, and then checked, listed and shown."""

import difflib
import functools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import inspect

S = TypeVar("S", bound=msgspec.Struct)


@dataclass(frozen=True)
class Field:
    """What a form, a flag or a manual needs to know about one setting."""

    name: str
    title: str
    help: str
    kind: Literal["bool", "int", "float", "choice", "text"]
    default: Any
    low: float | None = None
    high: float | None = None
    choices: tuple[Any, ...] = ()
    optional: bool = False
    """Whether None is allowed; it means "no limit" or "any"."""
    group: str = ""
    suffix: str = ""
    """If its text is the path of a file, how that file's name ends."""

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        if self.kind == "choice":
            return "one of " + ", ".join(map(str, self.choices))
        if self.kind in ("bool", "text"):
            return "true or false" if self.kind == "bool" else "text"
        noun = "a whole number" if self.kind == "int" else "a number"
        if self.high is None:
            return noun if self.low is None else f"{noun} from {self.low:,} up"
        return f"{noun} from {self.low:,} to {self.high:,}"


def about(
    title: str,
    help: str,
    low: float | None = None,
    high: float | None = None,
    group: str = "",
    suffix: str = "",
) -> Any:
    """The annotation that declares a setting: ``size: Annotated[int, about("Size", "...", 2, 19)] = 11``."""
    return msgspec.Meta(
        title=title, description=help, extra={"low": low, "high": high, "group": group, "suffix": suffix}
    )


@functools.cache
def fields(struct: type[msgspec.Struct]) -> tuple[Field, ...]:
    """The declared settings. Fields without `about`, such as the stones of a set-up, are left out."""
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    return tuple(
        _describe(field, field.type) for field in info.fields if isinstance(field.type, inspect.Metadata)
    )


def _describe(field: inspect.Field, meta: inspect.Metadata) -> Field:
    text, extra = meta.extra_json_schema or {}, meta.extra or {}
    optional = isinstance(meta.type, inspect.UnionType)
    inner = meta.type.types[0] if isinstance(meta.type, inspect.UnionType) else meta.type
    kinds: dict[type, Any] = {
        inspect.BoolType: "bool",
        inspect.IntType: "int",
        inspect.FloatType: "float",
        inspect.LiteralType: "choice",
    }
    return Field(
        field.name,
        text["title"],
        text["description"],
        kinds.get(type(inner), "text"),
        field.default,
        choices=tuple(getattr(inner, "values", ())),
        optional=optional,
        **extra,
    )


def validate(struct: type[S], values: Mapping[str, Any], noun: str = "option") -> S:
    """Build `struct` from `values`, which may be text. Raises a ValueError that names the wrong one."""
    known = struct.__struct_fields__
    for name in values:
        if name not in known:
            close = difflib.get_close_matches(str(name), known, n=1)
            advice = f"did you mean {close[0]!r}?" if close else f"there are: {', '.join(known) or 'none'}"
            raise ValueError(f"unknown {noun} {name!r}; {advice}")
    plain = {name: value.item() if isinstance(value, np.generic) else value for name, value in values.items()}
    declared = {field.name: field for field in fields(struct)}
    try:
        result = msgspec.convert(plain, struct, strict=False)
    except msgspec.ValidationError as error:
        cause, name = re.findall(r"(?s)^(.*?)(?: - at `\$\.(\w+)[^`]*`)?$", str(error))[0]
        if name in declared:
            raise _wrong(declared[name], plain[name]) from None
        raise ValueError(f"{name}: {cause}" if name else cause) from None
    for name in plain.keys() & declared.keys():
        if not _in_range(declared[name], getattr(result, name)):
            raise _wrong(declared[name], plain[name])
    return result


def _in_range(field: Field, value: Any) -> bool:
    if value is None or field.kind not in ("int", "float"):
        return True
    low = -math.inf if field.low is None else field.low
    high = math.inf if field.high is None else field.high
    return bool(low <= value <= high and abs(value) != math.inf)


def _wrong(field: Field, value: Any) -> ValueError:
    return ValueError(f"{field.name} must be {field.allowed}, not {value!r}")
