"""This module finds the side file that a link in memport's block means."""

from functools import partial

from memport.layouts.folder.reader import TopicFolder
from memport.text import (
    links,
)


def side_file(topic_folder: TopicFolder, link: str) -> str | None:
    resolve = partial(topic_folder.resolve, topic_folder.folder.rstrip("/"))
    return next(filter(None, map(resolve, _side_names(topic_folder, link))), None)


def is_leftover(topic_folder: TopicFolder, line: str) -> bool:
    """Whether all that a line does is to point to a side file that is gone."""
    return any(
        link.file.endswith(".md")
        and any(_side_names(topic_folder, link.file))
        and not side_file(topic_folder, link.file)
        for link in links.pointers(line, str)
    )


def _side_names(topic_folder: TopicFolder, link: str) -> list[str]:
    """Links start at the repository root or at a home, so only their end is compared."""
    last_folder = topic_folder.folder.rstrip("/").rpartition("/")[2] + "/"
    parts = link.split(last_folder)
    return [last_folder.join(parts[start:]) for start in range(1, min(len(parts), 9))]
