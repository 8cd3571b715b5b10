"""What a source has corrected or forgotten never comes back, for every registered target."""

import shutil

import pytest

import memport
from tests.helpers import (
    TARGETS,
    add_line,
    all_text,
    convert,
    dest_for,
    edit,
    forget,
    learn,
    make_store,
    outcomes,
    rename,
    source_for,
    texts,
    token,
    tree,
)
from tests.promises import by_hand

pytestmark = pytest.mark.parametrize("to", TARGETS)
NOTE, FACT, OTHER = "We use Postgres 15.", "The API listens on port 8080", "Deploy with make ship."


class Pair:
    """A store with two notes and a fact, and a target that it has been converted to once."""

    def __init__(self, to, home, project):
        self.to, self.folder = to, project / "target"
        self.store = make_store(home / "store", {"db": NOTE, "deploy": OTHER}, [FACT])
        self.there()

    def there(self, **options):
        memory = memport.read(self.store, allow_empty=True)
        return memport.apply(
            memport.plan(memory, self.to, dest_for(self.to, self.folder), **options)
        )

    def back(self, **options):
        return convert(source_for(self.to, self.folder), "claude-code", self.store, **options)

    def copies(self):
        return sorted(texts(source_for(self.to, self.folder), format=self.to, allow_empty=True))

    def correct(self, old, new):
        by_hand.change(self.store, old, new)

    def conflicts(self):
        findings = memport.check(source_for(self.to, self.folder)).findings
        return [finding for finding in findings if finding.code == "conflict"]


@pytest.fixture
def pair(to, home, project):
    return Pair(to, home, project)


both_kinds = pytest.mark.parametrize("text", [NOTE, FACT])


@both_kinds
def test_a_correction_replaces_week_after_week(pair, text):
    others = [one for one in (NOTE, FACT, OTHER) if one != text]
    for week in range(3):
        pair.correct(text, text := f"{text} w{week}")
        assert pair.there().counts == {"updated": 1, "present": 2}
        assert pair.copies() == sorted([text, *others])
    assert pair.there().changes == []


def test_a_note_keeps_its_lineage_when_it_is_renamed_and_edited(pair):
    rename(pair.store, "db", "database")
    pair.correct(NOTE, "We use Postgres 16.")
    assert pair.there().counts == {"updated": 1, "present": 2}


def test_an_unrelated_fact_is_no_edit_of_one_that_has_gone(pair):
    pair.correct(FACT, "Gauges report every ten minutes")
    plan = pair.there()
    assert plan.counts["added"] == 1
    assert "stale" in [notice.code for notice in plan.notices]


@both_kinds
def test_a_deleted_copy_stays_away_even_if_its_source_is_edited(pair, text, to):
    if text == NOTE and to not in ("memport", "pam", "claude-mem", "mcp-memory", "mem0"):
        by_hand.delete_note(pair.folder, text)
    else:
        by_hand.change(pair.folder, text, None)
    pair.correct(text, f"{text} Or so.")
    assert pair.there().counts == {"held": 1, "present": 2}
    assert text not in all_text(pair.folder)


@both_kinds
def test_a_declined_entry_stays_away_when_it_is_edited(pair, text, home):
    shutil.rmtree(pair.folder)
    pair.there(declined=[one for one in memport.read(pair.store).entries if one.text == text])
    pair.correct(text, f"{text} Or so.")
    assert pair.there().counts == {"held": 1, "present": 2}
    assert text not in all_text(pair.folder)


@both_kinds
@pytest.mark.parametrize("side", ["source", "target"])
@pytest.mark.parametrize("at_once", [True, False])
def test_a_conflict_is_marked_until_it_is_settled(pair, text, side, at_once):
    versions = {"source": f"{text} Ours.", "target": f"{text} Theirs."}
    pair.correct(text, versions["source"])
    by_hand.change(pair.folder, text, versions["target"])
    if not at_once:
        assert pair.there().counts["conflict"] == 1
        assert set(versions.values()) < set(pair.copies())
        again = pair.there()
        assert (again.counts["conflict"], again.changes, len(pair.conflicts())) == (1, [], 1)
    pair.there(prefer=side)
    assert [one for one in pair.copies() if one.startswith(text)] == [versions[side]]
    assert (pair.there().changes, pair.conflicts()) == ([], [])


def test_the_last_entry_can_be_pruned_and_no_record_is_left(pair, to):
    for path in pair.store.iterdir():
        path.unlink()
    assert outcomes(pair.there(prune=True)) == ["pruned"] * 3
    assert [word for word in ("Postgres", "8080", "hook of") if word in all_text(pair.folder)] == []
    assert [name for name in tree(pair.folder) if name.endswith(".jsonl")] == []


def test_a_source_that_cannot_be_read_whole_has_lost_nothing(pair):
    (pair.store / "db.md").unlink()
    (pair.store / "db.md").symlink_to("missing.md")
    pair.there(prune=True)
    assert NOTE in pair.copies()


def test_the_way_back_brings_nothing_back_unless_asked(pair, to):
    pair.correct(NOTE, "We use Postgres 16.")
    pair.correct(FACT, "The API listens on port 9090")
    forget(pair.store, "deploy")
    before = tree(pair.store)
    if to != "memport":  # An archive is a backup, and gives back without being asked.
        assert set(outcomes(pair.back())) == {"held"}
        assert tree(pair.store) == before
    assert sorted(outcomes(pair.back(readd=to != "memport"))) == ["added", "conflict", "conflict"]
    assert OTHER in texts(pair.store)


def test_the_way_back_gives_all_to_a_store_that_is_gone(pair):
    shutil.rmtree(pair.store)
    pair.back()
    assert sorted(texts(pair.store)) == sorted([NOTE, FACT, OTHER])


def test_an_edited_copy_corrects_its_original_and_only_its_text(pair):
    before = tree(pair.store, ledger=False)
    by_hand.change(pair.folder, NOTE, "We use Postgres 16.")
    assert pair.back().counts == {"updated": 1, "present": 2}
    before["db.md"] = before["db.md"].replace(b"15", b"16")
    assert tree(pair.store, ledger=False) == before
    pair.correct("We use Postgres 16.", "We use Postgres 17.")
    pair.back()
    assert "We use Postgres 16." not in texts(pair.store) or pair.to == "memport"
    assert pair.there().counts["updated"] == 1
    assert "We use Postgres 17." in pair.copies()


def test_an_entry_that_is_excluded_is_pruned_and_never_called_held_while_it_is_there(pair):
    assert outcomes(pair.there(exclude="Postgres")) == ["present"] * 3
    assert outcomes(pair.there(exclude="Postgres", prune=True)) == [
        "held",
        "present",
        "present",
        "pruned",
    ]
    assert NOTE not in pair.copies()


def test_a_moved_store_goes_on_updating_and_pruning(pair, home):
    pair.store = pair.store.rename(home / "elsewhere")
    pair.correct(NOTE, "We use Postgres 16.")
    assert pair.there().counts == {"updated": 1, "present": 2}
    forget(pair.store, "deploy")
    assert pair.there(prune=True).counts["pruned"] == 1


def test_two_texts_that_differ_only_in_a_secret_are_two(pair):
    for seed in (1, 2):
        add_line(pair.store, f"Sign in with {token(seed)}")
    assert pair.there().counts["added"] == 2
    assert pair.there().changes == []
    edit(pair.store / "MEMORY.md", f"- Sign in with {token(1)}\n", "")
    assert pair.there(prune=True).counts == {"pruned": 1, "present": 4}


def test_the_ledger_does_not_grow_with_what_comes_and_goes(pair):
    sizes = []
    for week in range(6):
        learn(pair.store, f"week{week}", f"Sprint {week} is about tides.")
        pair.there(prune=True)
        forget(pair.store, f"week{week}")
        pair.there(prune=True)
        sizes.append(len(all_text(pair.folder)))
    assert len(set(sizes)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Run this:\n\n```sh title=WORD\nmake\n```",
        "| Host |\n|---|\n| db | WORD |",
        'See the wiki.\n\n[wiki]: https://example.org "WORD"',
    ],
    ids=["fence", "cell", "title"],
)
def test_a_correction_that_a_browser_would_not_show_arrives(to, home, project, text):
    pair = Pair(to, home, project)
    for word in ("staging", "production"):
        learn(pair.store, "where", text.replace("WORD", word))
        pair.there()
    written = all_text(pair.folder, ledger=False)
    assert "production" in written
    assert "staging" not in written
