"""After a sync has written, its own changes are stamped anew, and nobody else's.

So what an assistant saved while the sync ran still counts as a change for the next one.
"""

import os
from collections.abc import Collection, Iterable

from memport import watch
from memport.contract.changes import Change
from memport.disk import files


def after(stamps: watch.Stamps, changes: Iterable[Change], made: Collection[str]) -> watch.Stamps:
    """Return the stamps as some changes have left them. `made` are the folders that those made."""
    written = {change.path: change for change in changes}
    created = {*made, *(path for path, one in written.items() if one.before is None)}
    removed = {path for path, one in written.items() if one.after is None}
    names_in: dict[str, set[str]] = {}
    for path in created | removed:
        folder, name = os.path.split(path)
        names_in.setdefault(folder, set()).add(name)
    names = {os.path.basename(path) for path in (*written, *made, *names_in)}
    stamps = dict(stamps)
    for subject, old in stamps.items():
        if subject.rpartition(os.sep)[2].rpartition("/")[2] not in names:
            continue
        if (new := watch.stamp(subject, {})) == old:
            continue
        kind, path = subject[0], os.path.realpath(subject[1:])
        if kind == watch.FILE and path in written:
            if files.content_of(path) == written[path].after:
                stamps[subject] = new
        elif kind == watch.PRESENCE and (path in created or path in removed):
            stamps[subject] = watch.THERE if path in created else ""
        elif kind == watch.FOLDER and path in names_in and os.path.isdir(path):
            now = set(os.listdir(path))
            before = now ^ names_in[path]
            if watch.stamp_of_names(before) == old or not (old or before):
                stamps[subject] = watch.stamp_of_names(now)
    return stamps
