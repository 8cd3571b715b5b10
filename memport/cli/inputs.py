"""This module makes sources of standard input and the clipboard. The library knows neither."""

import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from memport.errors import SourceError

if TYPE_CHECKING:
    from memport.sources import NamedBytes

STANDARD_INPUT, CLIPBOARD = "-", "clipboard"
NO_CLIPBOARD = "There is no clipboard here. Install xclip or wl-clipboard"


def sources_of(names: Iterable[str]) -> list["str | NamedBytes"]:
    """Return the SOURCE arguments as `read` takes them."""
    return [
        _take_in(name) if name in (STANDARD_INPUT, CLIPBOARD) else name
        for name in dict.fromkeys(names)
    ]


def _take_in(name: str) -> "NamedBytes":
    from memport.sources import NamedBytes, read_stream

    if name == STANDARD_INPUT:
        return read_stream(sys.stdin.buffer, "standard input")
    import pyperclip

    try:
        return NamedBytes(pyperclip.paste().encode("utf-8", "replace"), CLIPBOARD)
    except pyperclip.PyperclipException as error:
        raise SourceError(f"{NO_CLIPBOARD}, or save the text in a file and name that.") from error
    except UnicodeDecodeError as error:
        raise SourceError(
            "The clipboard holds an image, or something else that is no text. Copy the text again."
        ) from error


def copy_to_clipboard(text: str) -> bool:
    """Return whether the clipboard now holds the text.

    Without a screen, xclip fails in silence. With one, it takes a moment to hold the text.
    """
    import pyperclip

    with suppress(pyperclip.PyperclipException, UnicodeDecodeError):
        pyperclip.copy(text)
        for pause in (0, 0.1, 0.5):
            time.sleep(pause)
            if pyperclip.paste().split() == text.split():
                return True
    return False
