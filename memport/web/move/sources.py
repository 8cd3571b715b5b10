"""The first step: where the memory is now."""

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import memport
from memport.app.move import intake, places
from memport.app.scan import read_every_store
from memport.contract import Store
from memport.web import addresses, jobs, loading, state, words
from memport.web.move.work import add_all, blueprint, current, key_of, take_in

_ANY_CHAT = "other"


class _FoundStores(list[tuple[Store, int]]):
    """The stores that were offered, each with its number of entries."""


@blueprint.get("/")
def index() -> ResponseReturnValue:
    return render_template("move/sources.html", chats=places.chats_to_ask(), any_chat=_ANY_CHAT)


@blueprint.post("/")
def add_files() -> ResponseReturnValue:
    return take_in(current().draft, "Pasted text", then=url_for(".review"), back=url_for(".index"))


@blueprint.route("/from/chat/<product>", methods=["GET", "POST"])
def from_chat(product: str) -> ResponseReturnValue:
    if product not in (_ANY_CHAT, *places.chats_to_ask()):
        abort(404)
    name = None if product == _ANY_CHAT else words.product(product)
    if request.method == "POST":
        paste_name = f"Pasted from {name}" if name else "Pasted text"
        return take_in(current().draft, paste_name, then=url_for(".review"), back=addresses.here())
    prompt = memport.prompt(product) if name else places.prompt_for_any_chat()
    return render_template("move/from_chat.html", name=name or "your assistant", prompt=prompt)


@blueprint.get("/from/computer")
def from_computer() -> ResponseReturnValue:
    now = state.current()

    def search() -> _FoundStores:
        found, faults = read_every_store(now.machine, None)
        stores = now.part(_FoundStores)
        stores[:] = [(one.store, len(one.entries)) for one in found if one.store and one.entries]
        for fault in words.notices(faults):
            now.tell(fault, "warn")
        return stores

    def show(stores: _FoundStores) -> str:
        added = [one.store for one in current().draft.intakes.values()]
        return render_template("move/from_computer.html", stores=stores, added=added)

    return loading.page("Looking for memory on this computer", search, show)


@blueprint.post("/from/computer")
def add_stores() -> ResponseReturnValue:
    now, back = state.current(), url_for(".from_computer")
    ticked = set(request.form.getlist("store"))
    chosen = [store for store, _ in now.part(_FoundStores) if key_of(store) in ticked]
    if not chosen:
        now.tell("Tick at least one to add.", "warn")
        return redirect(back, 303)

    def read() -> str:
        add_all(current().draft, (intake.from_store(now.machine, store) for store in chosen))
        return url_for(".review")

    return jobs.run("Reading", read, back=back)


@blueprint.post("/sources/<int:id>/remove")
def remove_source(id: int) -> ResponseReturnValue:
    current().draft.remove(id)
    return redirect(url_for(".index"), 303)


@blueprint.post("/again")
def start_again() -> ResponseReturnValue:
    current().start_again()
    return redirect(url_for(".index"), 303)
