"""Memory shows every store on this machine, and edits or forgets one entry at a time."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple, cast

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from memport.app.entries.copies import copies_of
from memport.app.entries.edit import can_change_kind, captions_to_edit, edit_entry, remove_entry
from memport.app.entries.forget import forget_entry
from memport.app.entries.load import Load, unlisted_in
from memport.app.entries.overview import GoneError, StoredEntry
from memport.app.entries.rewrite import why_fixed
from memport.app.entries.shelves import Shelf
from memport.app.forget.run import ForgetPlan
from memport.app.plan import Plan
from memport.model import Kind
from memport.phrases import excerpt
from memport.secrets import MASK, mask
from memport.text.markdown_html import to_html
from memport.text.note_links import NoteLinks
from memport.web import changes, loading, state, words
from memport.web.changes import Alternative, Proposal
from memport.web.loading import Stores

blueprint = Blueprint("memory", __name__, url_prefix="/memory")
_READING = "Reading your memory"
_ENTRIES_A_PAGE = 100


class _Draft(NamedTuple):
    text: str
    kind: Kind | None
    captions: dict[str, str]


class _Opened(dict[str, tuple[str, ...]]):
    """The name of each note that has been opened, by the key that it had then."""


class _Drafts(dict[str, _Draft]):
    """Edits that were sent and are not yet saved, by their entries' keys."""


@blueprint.get("/")
def index() -> ResponseReturnValue:
    def show(stores: Stores) -> str:
        by_project = groupby(stores.shelves, lambda shelf: shelf.project)
        projects = [(project, list(shelves)) for project, shelves in by_project]
        return render_template(
            "memory/index.html", stores=stores, projects=projects, load_on=partial(_load_on, stores)
        )

    return loading.page(_READING, loading.stores, show)


def _load_on(stores: Stores, shelf: Shelf) -> Load:
    """A store of many projects has one meter. It is shown for the first, and any that is cut."""
    load = stores.loads[shelf.store]
    is_first = shelf is next(one for one in stores.shelves if one.store is shelf.store)
    is_shown = is_first or any(one in load.past_the_cut for one in shelf.entries)
    return load if is_shown else Load(None)


@blueprint.get("/entries.json")
def entries() -> ResponseReturnValue:
    """Return every entry, masked, for the search that runs in the browser."""
    return [
        {
            "project": shelf.project.name if shelf.project else None,
            "product": words.product(shelf.store.store.format),
            "entries": [_row(stored) for stored in shelf.entries],
        }
        for shelf in loading.stores().shelves
    ]


def _row(stored: StoredEntry) -> list[str]:
    entry = stored.masked
    captions = filter(None, dict.fromkeys((entry.description, entry.hook, *entry.topic)))
    return [stored.key, entry.kind, entry.title or "", entry.text, " · ".join(captions)]


@blueprint.get("/stores/<key>")
def shelf(key: str) -> ResponseReturnValue:
    is_cut_only = request.args.get("only") == "cut"

    def show(stores: Stores) -> str:
        shelf = stores.shelf(key)
        load = _load_on(stores, shelf)
        cut = [one for one in shelf.entries if one in load.past_the_cut]
        listed = cut if is_cut_only and cut else shelf.entries
        pages = -(-len(listed) // _ENTRIES_A_PAGE)
        page = min(max(request.args.get("page", 1, type=int), 1), pages)
        return render_template(
            "memory/shelf.html",
            shelf=shelf,
            load=load,
            cut=cut,
            unlisted=unlisted_in(stores.overview.machine, shelf.store),
            is_cut_only=listed is cut,
            listed=listed[(page - 1) * _ENTRIES_A_PAGE : page * _ENTRIES_A_PAGE],
            page=page,
            pages=pages,
            html_of=_renderer(shelf),
        )

    return loading.page(_READING, loading.stores, show)


@blueprint.get("/entries/<key>")
def entry(key: str) -> ResponseReturnValue:
    state.current().part(_Drafts).pop(key, None)

    def show(stores: Stores) -> str:
        stored = _open(stores, key)
        return render_template(
            "memory/entry.html",
            stores=stores,
            stored=stored,
            html=_renderer(stores.shelf_of[stored])(stored),
            copies=copies_of(stores.overview, stored),
            captions={
                "description": stored.masked.description or "",
                **captions_to_edit(stored.masked),
            },
            why_fixed=why_fixed(stored),
        )

    return loading.page(_READING, loading.stores, show)


def _open(stores: Stores, key: str) -> StoredEntry:
    stored = stores.overview.entry(key)
    if stored.as_read.is_note:
        state.current().part(_Opened)[key] = _name_of(stored)
    return stored


def _name_of(note: StoredEntry) -> tuple[str, ...]:
    """Return what a note keeps through an edit: its file, and in a longer file its headings."""
    entry = note.as_read
    return note.store.key, note.file, *(() if entry.file else (*entry.topic, entry.title or ""))


def _renderer(shelf: Shelf) -> Callable[[StoredEntry], str]:
    """Return what renders an entry's text, with links to the other notes of its store."""
    every = shelf.entries
    links = NoteLinks([one.entry for one in every], lambda place: _address_of(every[place]))
    return lambda stored: to_html(stored.masked.text, links.seen_from(stored.entry))


@blueprint.get("/entries/<key>/edit")
def edit(key: str) -> ResponseReturnValue:
    def look() -> tuple[Stores, StoredEntry, bool]:
        stores = loading.stores()
        stored = _open(stores, key)
        return stores, stored, can_change_kind(stores.overview.machine, stored)

    def show(found: tuple[Stores, StoredEntry, bool]) -> str:
        stores, stored, has_kind = found
        captions = {name: mask(text) for name, text in captions_to_edit(stored.as_read).items()}
        unchanged = _Draft(stored.masked.text, stored.entry.kind, captions)
        copies = copies_of(stores.overview, stored)
        return render_template(
            "memory/edit.html",
            stored=stored,
            shelf=stores.shelf_of[stored],
            draft=state.current().part(_Drafts).get(key, unchanged),
            has_kind=has_kind,
            original=next((one.stored for one in copies if one.relation == "original"), None),
            mask=MASK if stored.masked.wording != stored.entry.wording else None,
        )

    return loading.page(_READING, look, show)


@blueprint.post("/entries/<key>/edit")
def save(key: str) -> ResponseReturnValue:
    now = state.current()
    form = request.form
    captions = {name: text for name, text in form.items() if name not in ("text", "kind")}
    draft = _Draft(form["text"], cast("Kind | None", form.get("kind")), captions)
    now.part(_Drafts)[key] = draft
    before = loading.stores()
    stored = before.overview.entry(key)

    def edited_entry(_: Plan) -> str:
        now.part(_Drafts).pop(key, None)
        every = loading.stores().overview.entries.values()
        new = (one for one in every if one.key not in before.overview.entries)
        same_store = (one for one in new if one.store.key == stored.store.key)
        return _address_of(next(same_store, stored))

    return changes.propose(
        Proposal(
            "Edit an entry",
            partial(edit_entry, now.machine, stored, *draft),
            back=url_for(".edit", key=key),
            button="Save",
            done="The entry is saved.",
            then=edited_entry,
        )
    )


@blueprint.post("/entries/<key>/forget")
def forget(key: str) -> ResponseReturnValue:
    stores = loading.stores()
    stored = stores.overview.entry(key)
    purging = Alternative(
        "Erase it from backups too",
        partial(forget_entry, stores.overview, key, purge=True),
        lambda plan: isinstance(plan, ForgetPlan) and not plan.purges,
    )
    return changes.propose(
        Proposal(
            "Forget an entry",
            partial(forget_entry, stores.overview, key),
            back=_address_of(stored),
            button="Forget it",
            done="The entry is forgotten.",
            summary=f"“{excerpt(stored.masked.text, 400)}” is taken out of the files below.",
            then=partial(_shelf_if_left, stores.shelf_of[stored]),
            alternatives=[purging],
        )
    )


@blueprint.post("/entries/<key>/remove")
def remove(key: str) -> ResponseReturnValue:
    stores = loading.stores()
    stored = stores.overview.entry(key)
    return changes.propose(
        Proposal(
            f"Remove an entry from {words.product(stored.store.store.format)}",
            partial(remove_entry, stores.overview.machine, stored),
            back=_address_of(stored),
            button="Remove it",
            done="The entry is removed.",
            then=partial(_shelf_if_left, stores.shelf_of[stored]),
        )
    )


def _shelf_if_left(shelf: Shelf, _: Plan) -> str:
    is_left = any(one.key == shelf.key for one in loading.stores().shelves)
    return url_for("memory.shelf", key=shelf.key) if is_left else url_for("memory.index")


def _address_of(stored: StoredEntry) -> str:
    return url_for("memory.entry", key=stored.key)


@blueprint.errorhandler(GoneError)
def gone(error: GoneError) -> ResponseReturnValue:
    """What a person has typed is shown again, so that it is not lost.

    With nothing typed, Back or a reload leads to the note's newer version.
    """
    key = (request.view_args or {}).get("key", "")
    draft = state.current().part(_Drafts).get(key)
    name = state.current().part(_Opened).get(key)
    every = loading.stores().overview.entries.values() if name else ()
    newer = next((one for one in every if _name_of(one) == name), None)
    if newer and not draft and request.method == "GET":
        return redirect(_address_of(newer))
    return render_template("memory/gone.html", draft=draft, newer=newer)
