"""Regular expressions that compile on first use, so that a run pays only for those it needs."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        member = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, member)
        return member


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Deferred(source, flags))
