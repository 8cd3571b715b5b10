"""Checking JSON from outside against a type. Only this step pays for importing msgspec."""

from collections.abc import Mapping
from typing import Any, TypeVar

from memport.phrases import excerpt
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
    import msgspec

    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        fault, _, path = str(error).partition(" - at ")
        place = path.replace("`", "").replace("$.", "").replace("$", "") or "the top level"
        cause = f"at {place}: {excerpt(fault, 100)}"
        raise source.error(name, cause, advice, line) from None  # It may quote a secret.


def checked_each(shape: Any, values: Mapping[int, Any]) -> tuple[list[Any], list[int]]:
    """Return the values that have a shape, and the keys of those that do not."""
    import msgspec

    sound, unsound = [], []
    for key, value in values.items():
        try:
            sound.append(msgspec.convert(value, shape, strict=False))
        except msgspec.ValidationError:
            unsound.append(key)
    return sound, unsound
