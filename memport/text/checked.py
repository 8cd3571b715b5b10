"""Checking JSON from outside against a type. Only this step pays for importing pydantic."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar, cast

from memport.sources import Source

Shape = TypeVar("Shape")
_EXPORT_AGAIN = "Mend it, or export the file again."


def checked(
    shape: type[Shape],
    value: Any,
    source: Source,
    name: str,
    advice: str = _EXPORT_AGAIN,
    line: int | None = None,
) -> Shape:
    from pydantic import ValidationError

    try:
        result: Shape = _adapter(cast(Any, shape)).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the top level"
        cause = f"at {place}: {first['msg']}"
        raise source.error(name, cause, advice, line) from None  # The cause would quote the input.
    return result


def checked_each(shape: Any, values: Mapping[int, Any]) -> tuple[list[Any], list[int]]:
    """Return the values that have a shape, and the keys of those that do not."""
    from pydantic import ValidationError

    adapter, sound, unsound = _adapter(shape), [], []
    for key, value in values.items():
        try:
            sound.append(adapter.validate_python(value))
        except ValidationError:
            unsound.append(key)
    return sound, unsound


@cache
def _adapter(shape: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(shape)
