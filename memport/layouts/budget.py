"""Keeping a file within the lines and the size that a client loads."""

from collections.abc import Callable, Sequence


class Budget:
    """What is left of a number of lines and of a size. Either may fall below zero."""

    def __init__(self, lines: int, size: int, measure: Callable[[str], int], newline: str) -> None:
        """`measure` gives the size of a text, and `newline` is the file's own line end."""
        self.lines, self.size = lines, size
        self._measure, self._line_end_extra = measure, len(newline) - 1

    def fits(self, *texts: str) -> bool:
        lines, size = self._cost(texts)
        return lines <= self.lines and size <= self.size

    def take(self, *texts: str) -> None:
        lines, size = self._cost(texts)
        self.lines, self.size = self.lines - lines, self.size - size

    def give(self, *texts: str) -> None:
        lines, size = self._cost(texts)
        self.lines, self.size = self.lines + lines, self.size + size

    def swap(self, old: str, new: str) -> bool:
        """Take `new` in place of `old` if it fits or is no larger. Return whether it was taken."""
        (old_lines, old_size), (lines, size) = self._cost([old]), self._cost([new])
        if lines - old_lines > max(self.lines, 0) or size - old_size > max(self.size, 0):
            return False
        self.give(old)
        self.take(new)
        return True

    def _cost(self, texts: Sequence[str]) -> tuple[int, int]:
        text = "".join(texts)
        lines = text.count("\n")
        return lines, self._measure(text) + lines * self._line_end_extra


def utf8_size(text: str) -> int:
    return len(text.encode())


def utf16_size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
