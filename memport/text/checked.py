"""Checking JSON from outside against a type. A run that checks none does not import msgspec."""

from collections.abc import Mapping
from typing import Any, TypeVar, get_args

from memport.model import KINDS, Scope
from memport.phrases import excerpt
from memport.sources import Source

Shape = TypeVar("Shape")
_EXPORT_AGAIN = "Mend it, or export the file again."
_PLACE = " - at `$"  # msgspec ends a message with this and a path.
_FIXED_WORDS = {"kind": KINDS, "scope": get_args(Scope)}


def checked(
    shape: type[Shape],
    value: Any,
    source: Source,
    name: str,
    advice: str = _EXPORT_AGAIN,
    *,
    within: str = "",
) -> Shape:
    """`within` is the value's place in its file, if it is only a part of that."""
    import msgspec

    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        cause = _in_words(str(error), within)
        raise source.error(name, cause, advice) from None  # The first error may quote a secret.


def _in_words(error: str, within: str) -> str:
    fault, place = error, within
    if error.endswith("`") and _PLACE in error:
        fault, _, path = error.removesuffix("`").rpartition(_PLACE)
        place = (within + path).removeprefix(".")
    if fault.startswith("Invalid enum value"):  # It goes on with the value, which may be a secret.
        words = _FIXED_WORDS.get(place.rpartition(".")[2])
        fault = f"Expected one of {', '.join(words)}" if words else "Not a value that memport knows"
    if place.endswith("saved"):
        fault = "Expected a date such as 2026-03-14 or 2026-03"
    fault = fault.replace("Expected `bool`", "Expected true or false")
    return f"at {place or 'the top level'}: {excerpt(fault, 100)}"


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
