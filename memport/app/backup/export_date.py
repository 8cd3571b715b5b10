"""The day that an export or a saved reply is from, which may be long before its backup."""

import datetime
import os

from memport.app.memory import SourceMemory
from memport.patterns import pattern
from memport.text import dates

_DAY_IN_NAME = pattern(r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)")
_EARLIEST = "2015"  # Zip tools and copies that drop a file's time write 1970 or 1980 instead.


def exported_on(memory: SourceMemory) -> str | None:
    """Return the date in a source's name, or else the day of its newest file.

    A store has none, since it shows the present.
    """
    if memory.format.can_merge or memory.source.is_live:
        return None
    source = memory.source
    # A person may rename a zip, but the folder inside it keeps its name.
    names = [os.path.basename(source.label), "" if source.named_file else source.folder_name]
    named = (dates.parse("-".join(day)) for name in names for day in _DAY_IN_NAME.findall(name))
    newest = max(filter(None, map(source.mtime, memory.reading.files)), default=0)
    now = datetime.datetime.now(datetime.UTC)
    tomorrow = (now + datetime.timedelta(days=1)).date().isoformat()  # It is today somewhere.
    days = (*named, dates.of_timestamp(newest / 1e9))
    return next((day for day in days if day and _EARLIEST <= day <= tomorrow), None)
