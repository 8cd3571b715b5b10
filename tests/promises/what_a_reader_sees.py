"""What stands around a word for whoever reads a target's files. No code of memport's is used."""

import json
import re
from html import unescape
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("commonmark").enable("table")


def files_in(folder):
    found = (path for path in sorted(Path(folder).rglob("*")) if path.is_file())
    return [path for path in found if not any(part.startswith(".memport") for part in path.parts)]


def views_of(word, folder):
    """Return, for each place where an entry has the word, all that is read along with it."""
    views = []
    for file in files_in(folder):
        text = file.read_text("utf-8")
        if word not in text:
            continue
        if text.lstrip().lower().startswith("<!doctype"):
            parts = text.split('<section class="topic">')
            views += [unescape(part) for part in parts if word in part]
        elif text.startswith(("{", "[\n")):
            views += _records_with(word, text)
        else:
            views += _sections_with(word, file, folder)
    return views


def _records_with(word, text):
    try:
        values = [json.loads(text)]
    except json.JSONDecodeError:
        values = [json.loads(line) for line in text.splitlines()]
    inner = (value.values() if isinstance(value, dict) else [value] for value in values)
    lists = [item for items in inner for item in items if isinstance(item, list)]
    records = [one for items in lists for one in items if isinstance(one, dict)] or values
    return [said for record in records if word in (said := "\n".join(_strings(record)))]


def _strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    return (
        [s for item in value for s in _strings(item)] if isinstance(value, list) else [str(value)]
    )


def _sections_with(word, file, folder):
    header, body = re.fullmatch(r"(?s)(---\n.*?\n---\n)?(.*)", file.read_text("utf-8")).groups("")
    pointers = [
        line
        for other in files_in(folder)
        for line in other.read_text("utf-8").splitlines()
        if re.search(rf"[(/]{re.escape(file.name)}\)", line)
    ]
    lines, tokens = body.split("\n"), MARKDOWN.parse(body)
    starts = [
        (token.map[0], int(token.tag[1]))
        for token in tokens
        if token.type == "heading_open" and token.level == 0
    ]
    above, views = [], []
    ends = [*(start for start, _ in starts), len(lines)]
    for (start, level), end in zip([(0, 0), *starts], ends, strict=True):
        above = [*(one for one in above if one[0] < level), (level, lines[start] if level else "")]
        own = [line for line in lines[start:end] if not re.match(r"- \[.*\]\(.*\) — ", line)]
        if word in "\n".join(own):
            views.append("\n".join([*pointers, header, *(line for _, line in above), *own]))
    return views


def has_in_a_row(view, text):
    """Whether a view has a text's lines one after the other, however they are indented or quoted."""
    if "</" in view:
        unmarked = r"</?(?:div|thead|tbody)\b[^>]*>|\s"
        return re.sub(unmarked, "", MARKDOWN.render(text)) in re.sub(unmarked, "", view)
    lines = [re.escape(line.strip()) for line in text.split("\n") if line.strip()]
    return bool(re.search(r"[\s>]*".join(lines), view))


def link_targets(file):
    """Return where each link in a Markdown file leads from there, by its label."""
    found = {}
    for token in MARKDOWN.parse(Path(file).read_text("utf-8")):
        parts = token.children or []
        for part, label in pairwise(parts):
            if part.type == "link_open":
                path = Path(unquote(part.attrs["href"]).partition("#")[0]).expanduser()
                found[label.content] = (Path(file).parent / path).resolve()
    return found
