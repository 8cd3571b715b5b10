"""Memories in JSON of no fixed schema: lists of texts or of records, perhaps under categories."""

from collections.abc import Iterator
from typing import Any

from memport.causes import Cause
from memport.model import Entry, Kind, Origin
from memport.notices import Code, SkipReason
from memport.sources import Reader
from memport.text import chat, dates, json_keys, vocabulary
from memport.text.chat import categories, columns, stamps
from memport.text.chat.rows import Row
from memport.text.json_keys import as_text, in_words, is_flat
from memport.text.words import size

_UNKNOWN_SHAPE = "this JSON is of no shape that memport knows"
_SEE_FORMATS = Cause.UNKNOWN_FORMAT.worded("`memport formats` lists those that it reads.")
_ABOUT_THE_FILE = SkipReason("a field that describes the file")
_OTHER_TURN = SkipReason("a message that is not the assistant's", is_conversation=True)
_DATE_KEYS = ("created_timestamp", "created_at", "date", "saved", "updated_at")
_TIME_KEYS = ("when", "time", "day", "at", "on", "ts", "datetime")  # They name no other event.
_PROJECT_KEY = "gizmo_id"
_SAMPLE = 200

Topic = tuple[str, ...]
Fields = dict[str, Any]


def read(reader: Reader, data: Any, origin: Origin) -> list[Entry]:
    """Read parsed JSON, or raise `SourceError` if nothing in it looks like memory."""
    if not json_keys.holds_memories(data, is_named=isinstance(data, list)):
        raise reader.source.error(origin.file, _UNKNOWN_SHAPE, _SEE_FORMATS)
    return list(_Walk(reader, origin).entries(data, ()))


class _Walk:
    """Goes through JSON, and takes the keys above each memory as its topic."""

    def __init__(self, reader: Reader, origin: Origin) -> None:
        self._reader, self._origin = reader, origin
        self._calendar = stamps.Calendar("")

    def entries(self, value: Any, topic: Topic) -> Iterator[Entry]:
        if isinstance(value, list):
            yield from self._of_list(value, topic)
        elif isinstance(value, dict):
            yield from self._of_object(value, topic, is_about_user=False)
        elif text := as_text(value):
            row = Row(text, 0)
            if (stamped := self._calendar.leading(text)) and stamped.text:
                row.text, row.saved = stamped
            yield self._entry(row, topic)

    def _entry(
        self, row: Row, topic: Topic, kind: Kind | None = None, project: Any = None
    ) -> Entry:
        topic = (*topic, row.category) if row.category else topic
        return Entry(
            row.text,
            categories.decide(row.text, kind or categories.of_topic(tuple(map(in_words, topic)))),
            topic=topic,
            scope="project" if project else "user",
            project=str(project) if project else None,
            saved=row.saved,
            origin=self._origin,
            extra=row.extra,
        )

    def _skip(self, reason: SkipReason, text: str) -> Iterator[Entry]:
        if not self._reader.skip(reason, text, self._origin.file, None):
            yield self._entry(Row(text, 0), ())

    def _of_object(self, fields: Fields, topic: Topic, *, is_about_user: bool) -> Iterator[Entry]:
        """Read an object that groups memories. Outside any category, a plain field is none."""
        if json_keys.is_record(fields) and (own := json_keys.text_key(fields)):
            is_under_id = bool(topic) and any(map(str.isdecimal, topic[-1]))
            yield from self._of_record(fields, own, 1, topic[:-1] if is_under_id else topic)
            return
        if json_keys.is_keyed_list(fields):
            dated = [{"text": text, "date": key} for key, text in fields.items()]
            yield from self._of_list(dated, topic)
            return
        for key, value in fields.items():
            is_container = json_keys.is_container(key)
            is_named = is_container or json_keys.is_category(key)
            below = topic if is_container else (*topic, key)
            if isinstance(value, list) and not (is_about_user and is_flat(value)):
                yield from self._of_list(value, below)
            elif not isinstance(value, dict):
                yield from self._of_field(key, as_text(value), topic, is_about_user=is_about_user)
            elif is_about_user or is_named or json_keys.holds_memories(value, is_named=False):
                is_plain = all(isinstance(one, str) for one in value.values())
                is_inner = is_about_user or is_plain or (is_named and not is_container)
                yield from self._of_object(value, below, is_about_user=is_inner)
            else:
                yield from self._skip(_ABOUT_THE_FILE, f"{key}: {as_text(value)}")

    def _of_field(
        self, key: str, text: str, topic: Topic, *, is_about_user: bool
    ) -> Iterator[Entry]:
        is_named = json_keys.is_category(key) or columns.names_text(in_words(key))
        is_memory = is_named and size(text) >= json_keys.SENTENCE and not key.startswith("note")
        if is_memory and "\n" in text:
            for entry in chat.read_stored(self._reader, self._origin, f"# {in_words(key)}\n{text}"):
                yield entry.but(topic=(*topic, *entry.topic))
        elif is_memory:
            yield from self.entries(text, (*topic, key))
        elif text and is_about_user:
            yield self._entry(Row(f"{key}: {text}", 0), topic)
        elif text:
            yield from self._skip(_ABOUT_THE_FILE, f"{key}: {text}")

    def _of_list(self, items: list[Any], topic: Topic) -> Iterator[Entry]:
        records = [item for item in items if isinstance(item, dict)]
        speakers = {json_keys.speaker(record) for record in records[:_SAMPLE]}
        if len(speakers) > 1 and any(map(json_keys.is_assistant, speakers)):
            yield from self._of_chat(records)
            return
        table: _Table | None = None
        has_texts = any(map(json_keys.text_key, records[:_SAMPLE]))
        for position, item in enumerate(items, 1):
            if not isinstance(item, dict):
                yield from self.entries(item, topic)
            elif key := json_keys.text_key(item):
                yield from self._of_record(item, key, position, topic)
            elif any(isinstance(value, list) and not is_flat(value) for value in item.values()):
                yield from self._of_group(item, topic)
            elif has_texts and json_keys.is_only_details(item):
                self._note_no_text(position)
            else:
                table = table or _Table(records[:_SAMPLE], self._calendar)
                if (row := table.row_of(item)).text:
                    yield self._entry(row, topic)
                elif any(item.values()):
                    self._note_no_text(position)

    def _of_group(self, group: Fields, topic: Topic) -> Iterator[Entry]:
        """Read an object such as `{"category": "Work", "items": [...]}`."""
        titles = (key for key in group if key in ("name", "title") or _names_category(key))
        title = next((key for key in titles if isinstance(group[key], str)), None)
        rest = {key: value for key, value in group.items() if key != title}
        below = (*topic, group[title]) if title else topic
        is_about_user = bool(topic) and json_keys.is_category(topic[-1])
        yield from self._of_object(rest, below, is_about_user=is_about_user)

    def _of_record(self, record: Fields, key: str, position: int, topic: Topic) -> Iterator[Entry]:
        """Read an object whose text is under `key`. Its other fields are kept beside the text."""
        if not isinstance(record[key], str):
            self._note_no_text(position)
            return
        row, kind = Row(record[key].strip(), 0), None
        others = {
            name: value for name, value in record.items() if value and name not in (key, "id")
        }
        project = others.pop(_PROJECT_KEY, None)
        for name in sorted(others, key=lambda name: (*_DATE_KEYS, name).index(name)):
            value = others[name]
            if day := self._saved_in(name, value):
                row.saved = row.saved or day
                continue
            row.extra[name] = value
            if isinstance(value, str) and _names_category(name):
                kind = kind or categories.of_heading(in_words(value))
        if row.text:
            yield self._entry(row, topic, kind, project)

    def _note_no_text(self, position: int) -> None:
        message = f"memory {position} has no text, and was left out"
        self._reader.note(Code.UNREADABLE, message, self._origin.file)

    def _saved_in(self, key: str, value: Any) -> str | None:
        is_date = stamps.names_saving(in_words(key)) or columns.of_epoch(str(value)[:20])
        day = dates.of_timestamp(value) if is_date or key.lower() in _TIME_KEYS else None
        return day if day and self._calendar.can_be_saved(day) else None

    def _of_chat(self, messages: list[Fields]) -> Iterator[Entry]:
        """Read a chat that an extension has saved, as if it had been copied from the page."""
        replies = []
        for message in messages:
            text = json_keys.said_in(message)
            if json_keys.is_assistant(json_keys.speaker(message)):
                replies.append(text)
            elif text:
                yield from self._skip(_OTHER_TURN, text)
        yield from chat.read_messages(self._reader, self._origin, replies)


def _names_category(key: str) -> bool:
    return vocabulary.CATEGORY.is_in(key)


class _Table:
    """Records whose keys do not say which holds the text. They are read as a table's rows are."""

    def __init__(self, sample: list[Fields], calendar: stamps.Calendar) -> None:
        self._keys = list(dict.fromkeys(key for record in sample for key in record))[:_SAMPLE]
        cells = [self._cells(record) for record in sample]
        self._layout = columns.Layout(list(map(in_words, self._keys)), cells, calendar)

    def _cells(self, record: Fields) -> list[str]:
        return [as_text(record.get(key)) for key in self._keys]

    def row_of(self, record: Fields) -> Row:
        further = [f"{key}: {as_text(record[key])}" for key in record if key not in self._keys]
        row = Row("", 0)
        self._layout.fill(row, self._cells(record) + further)
        return row
