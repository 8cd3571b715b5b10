"""A search for stores asks the same few questions thousands of times, so it keeps the answers."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Memo = dict[Any, Any]
Question = TypeVar("Question", bound=Callable[..., Any])


def remembered(question: Question) -> Question:
    """Keep a function's answers in the `memo` of its first argument, if that has one."""

    @wraps(question)
    def ask(owner: Any, *arguments: Any) -> Any:
        if owner.memo is None:
            return question(owner, *arguments)
        key = (question, *map(str, arguments))
        if key not in owner.memo:
            owner.memo[key] = question(owner, *arguments)
        return owner.memo[key]

    return cast(Question, ask)
