"""Checking JSON from outside against a type. Only this step pays for importing pydantic."""

from typing import Any, TypeVar

from memport.sources import Source

Shape = TypeVar("Shape")


def checked(
    shape: type[Shape], value: Any, source: Source, name: str, line: int | None = None
) -> Shape:
    from pydantic import ValidationError

    try:
        result: Shape = _adapter(shape).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the top level"
        cause = f"at {place}: {first['msg']}. Mend it, or export the file again."
        raise source.error(name, cause, line) from None  # The cause would quote the input.
    return result


_adapters: dict[Any, Any] = {}


def _adapter(shape: Any) -> Any:
    from pydantic import TypeAdapter

    if shape not in _adapters:
        _adapters[shape] = TypeAdapter(shape)
    return _adapters[shape]
