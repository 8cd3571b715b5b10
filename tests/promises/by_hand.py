"""Editing or deleting an entry in a target of any format, as a person or another program would."""

import hashlib
import json
import re

from tests.helpers import tree, write

SECTION = "\n§\n"  # It parts the entries of Hermes.


def change(folder, old, new):
    """Replace a one-line text in every file below a folder. With None, delete its entry."""
    for name, data in tree(folder, ledger=False).items():
        text = data.decode()
        if old not in text:
            continue
        if text.startswith(("{", "[\n")):
            write(folder / name, _in_json(text, old, new))
        elif new is None and SECTION in text:
            write(folder / name, SECTION.join(one for one in text.split(SECTION) if old not in one))
        elif new is None:
            write(folder / name, "".join(line for line in text.splitlines(True) if old not in line))
        else:
            write(folder / name, text.replace(old, new))


def _in_json(text, old, new):
    is_one_document = text.startswith(("{\n", "[\n"))
    documents = [json.loads(part) for part in ([text] if is_one_document else text.splitlines())]
    changed = [_in_value(document, old, new) for document in documents]
    return "".join(
        json.dumps(document, indent=2 if is_one_document else None) + "\n" for document in changed
    )


def _in_value(value, old, new):
    if isinstance(value, list):
        kept = (item for item in value if new is not None or not _is_entry(item, old))
        return [_in_value(item, old, new) for item in kept]
    if isinstance(value, dict):
        fields = {key: _in_value(item, old, new) for key, item in value.items()}
        fields.pop("integrity", None)
        if "content_hash" in fields:
            content = " ".join(fields["content"].lower().split())
            fields["content_hash"] = f"sha256:{hashlib.sha256(content.encode()).hexdigest()}"
        return fields
    return new if value == old else value


def _is_entry(item, text):
    return item == text or (isinstance(item, dict) and text in item.values())


def delete_note(folder, text):
    """Delete a note from Markdown: its section of a block, or else its file and its pointer."""
    for name, data in tree(folder, ledger=False).items():
        content = data.decode()
        if text in content and "memport:begin" in content:
            section = rf"(?m)^###.*\n(?:(?!#).*\n)*?{re.escape(text)}\n"
            write(folder / name, re.sub(section, "", content))
        elif text in content and SECTION in content:
            change(folder, text, None)
        elif text in content:
            (folder / name).unlink()
            change(folder, f"{name.rpartition('/')[2]})", None)
