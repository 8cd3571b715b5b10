"""The promises, for every format that is registered."""

import os
import stat
from dataclasses import replace

import pytest

import memport
from memport import Entry
from memport.formats import archive, registry
from tests.helpers import (
    EXPORTS,
    FIXTURES,
    TARGETS,
    all_text,
    convert,
    dest_for,
    edit,
    outcomes,
    run,
    sample,
    source_for,
    store_of,
    texts,
    token,
    tree,
    write,
)
from tests.promises import by_hand
from tests.promises.entries import VARIED
from tests.systems import has_mode, needs_modes

FIELDS = ("text", "kind", "title", "description", "hook", "topic", "paths", "saved", "personal")
every_target = pytest.mark.parametrize("to", TARGETS)
every_writer = pytest.mark.parametrize("to", TARGETS + EXPORTS)


def fields(entries):
    return sorted(repr([getattr(entry, name) for name in FIELDS]) for entry in entries)


def save(entries, name="source.json"):
    return write(f"../{name}", archive.dump(entries))


@pytest.fixture
def dest(to, project):
    return dest_for(to, project)


@pytest.fixture
def written(to, project):
    return source_for(to, project)


@every_target
def test_nothing_lost_every_field_reads_back(to, dest, written):
    assert outcomes(convert(VARIED, to, dest)) == ["added"] * len(VARIED)
    back = memport.read(written)
    assert fields(back.entries) == fields(VARIED)
    assert [source.format.name for source in back.sources] == [to]


@every_writer
def test_nothing_lost_hooks_dates_and_paths_show_without_the_ledger(to, dest, project):
    convert(VARIED, to, dest)
    shown = all_text(project, ledger=False)
    for words in ("no mocks for SQL", "times are local, not UTC", "src/**/*.py", "2026-03-04"):
        assert words in shown


@every_target
def test_nothing_lost_an_entry_that_a_format_drops_is_held(to, dest, written, monkeypatch):
    format = registry()[to]
    if format.is_lossless():
        pytest.skip("an archive is not read back")
    really_open = format.open_target

    def open_target(destination):
        target = really_open(destination)
        render = target.render
        target.render = lambda edit: render(
            replace(edit, add=[one for one in edit.add if one.text != VARIED[0].text])
        )
        return target

    with monkeypatch.context() as patch:
        patch.setitem(vars(format), "open_target", open_target)
        assert outcomes(convert(VARIED[:3], to, dest)) == ["held", "added", "added"]
    assert outcomes(convert(VARIED[:3], to, dest)) == ["added", "present", "present"]
    assert sorted(texts(written)) == sorted(entry.text for entry in VARIED[:3])


def one_sample_of_each_source():
    by_format = {}
    for folder in sorted(FIXTURES.glob("*/expect.json")):
        if '"entries": 0' not in folder.read_text("utf-8"):
            by_format.setdefault(folder.parent.name[:9], sample(folder.parent.name))
    return list(by_format.values())


@every_target
def test_every_source_format_reaches_every_target(to, project, tmp_path):
    sources = one_sample_of_each_source()
    for other in TARGETS:
        convert(VARIED, other, dest_for(other, tmp_path / other))
        sources.append(source_for(other, tmp_path / other))
    formats = set()
    for number, source in enumerate(sources):
        memory, folder = memport.read(source), tmp_path / f"to-{number}"
        formats |= {source.format.name for source in memory.sources}
        entries = [entry.but(project=None) for entry in memory.entries]
        convert(entries, to, dest_for(to, folder), include_personal=True)
        back = memport.read(source_for(to, folder)).entries
        assert {entry.id for entry in back} == {entry.id for entry in entries}, source
    assert formats == {name for name, format in registry().items() if format.can_read}


@every_writer
def test_nothing_damaged_undo_brings_every_byte_back(to, dest, project):
    convert(VARIED[:3], to, dest)
    before = tree(project, mtimes=True)
    convert(VARIED, to, dest)
    assert tree(project) != {name: data for name, (data, _) in before.items()}
    run("undo")
    assert tree(project, mtimes=True) == before
    run("undo")
    assert [path.name for path in project.iterdir()] == [".git"]


@every_writer
def test_nothing_damaged_a_file_of_someone_elses_survives(to, dest, written):
    is_one_file = registry()[to].can_export
    is_folder = not is_one_file and dest.suffix != ".md"
    own = write(dest / "testing.md" if is_folder else dest, "My own words.\n")
    command = ("convert", save(VARIED), "--to", to, "-o", dest)
    if is_one_file:
        assert "Name another" in run(*command, status=1).err.replace(", or name", ". Name")
        assert own.read_text("utf-8") == "My own words.\n"
    else:
        run(*command)
        assert own.read_text("utf-8").startswith("My own words.\n")
        assert {entry.text for entry in VARIED} <= set(texts(written, format=to))


@every_target
@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_nothing_damaged_a_changed_file_keeps_its_mode_and_links(to, link, dest, project, home):
    convert(VARIED[:3], to, dest)
    before = tree(project, ledger=False)
    others = {name: home / "elsewhere" / name for name in before}
    for name, other in others.items():
        (project / name).chmod(0o640)
        if link:
            other.parent.mkdir(parents=True, exist_ok=True)
            (project / name).rename(other)
            link(other, project / name)
    convert([*VARIED, Entry("Round depths down.", "instruction")], to, dest)
    after = tree(project, ledger=False)
    assert any(after[name] != data for name, data in before.items())
    assert all(has_mode(project / name, 0o640) for name in before)
    assert not link or all(other.samefile(project / name) for name, other in others.items())


@every_writer
def test_nothing_damaged_a_dry_run_writes_nothing_at_all(to, dest, home):
    source = save(VARIED)
    before = sorted(home.rglob("*"))
    assert "Give depths in metres." in run("convert", source, "--to", to, "-o", dest, "-n").out
    assert sorted(home.rglob("*")) == before


@every_writer
def test_same_again_the_same_input_gives_the_same_bytes(to, dest, project):
    convert(VARIED, to, dest)
    first = tree(project, ledger=False)
    run("undo")
    convert(VARIED, to, dest)
    assert tree(project, ledger=False) == first


@every_writer
def test_same_again_a_second_run_changes_nothing(to, dest, project):
    convert(save(VARIED), to, dest)
    before = tree(project, mtimes=True)
    assert convert(save(VARIED), to, dest).changes == []
    assert tree(project, mtimes=True) == before


@every_target
@pytest.mark.parametrize("there", TARGETS)
def test_same_again_there_and_back_adds_nothing(to, there, dest, written, project, tmp_path):
    convert(VARIED, to, dest)
    before = tree(project)
    away = tmp_path / "away"
    convert(written, there, dest_for(there, away))
    assert set(outcomes(convert(source_for(there, away), to, dest))) == {"present"}
    assert tree(project) == before


@every_target
def test_same_again_a_changed_note_is_updated_and_a_dropped_one_pruned(to, dest, written):
    convert(save(VARIED), to, dest)
    changed = [VARIED[0], VARIED[7].but(text="Use a real database.")]
    assert outcomes(convert(save(changed), to, dest)) == ["present", "updated"]
    assert len(texts(written)) == len(VARIED)
    plan = convert(save(changed), to, dest, prune=True)
    assert outcomes(plan) == ["present"] * 2 + ["pruned"] * 7
    assert fields(memport.read(written).entries) == fields(changed)


def edit_everywhere(folder, old, new):
    for name, data in tree(folder, ledger=False).items():
        if old.encode() in data:
            edit(folder / name, old, new)


@pytest.mark.parametrize("to", [name for name in TARGETS if name != "pam"])  # PAM has hashes.
def test_same_again_a_persons_edit_stays(to, dest, written, project):
    source = save(VARIED)
    convert(source, to, dest)
    edit_everywhere(project, "in metres", "in fathoms")
    edit_everywhere(project, "cost a day", "cost a week")
    before = tree(project, ledger=False)
    assert outcomes(convert(source, to, dest, prune=True)).count("held") == 2
    assert tree(project, ledger=False) == before
    changed = [*VARIED[:7], VARIED[7].but(text="Newer words."), VARIED[8]]
    assert outcomes(convert(save(changed), to, dest))[7] == "conflict"
    assert outcomes(convert(source, to, dest, readd=True))[0] == "conflict"
    assert {"Give depths in metres.", "Give depths in fathoms.", "Newer words."} < set(
        texts(written)
    )
    assert "cost a week" in all_text(project, ledger=False)


@every_target
def test_same_again_two_sources_never_replace_or_prune_each_other(to, dest, written):
    anns, bobs = VARIED[7].but(text="Ann's way."), VARIED[7].but(text="Bob's way.")
    convert(save([anns], "ann.json"), to, dest)
    assert outcomes(convert(save([bobs], "bob.json"), to, dest, prune=True)) == ["conflict"]
    plan = convert(save([bobs.but(text="Bob's new way.")], "bob.json"), to, dest, prune=True)
    assert outcomes(plan) == ["updated"]
    assert sorted(texts(written)) == ["Ann's way.", "Bob's new way."]


@every_target
def test_same_again_one_sentence_about_two_people_is_two_memories(to, dest, written):
    for name in ("ann", "bob", "ann"):
        convert([Entry("Prefers email", topic=("people", name))], to, dest)
    assert sorted(entry.topic for entry in memport.read(written).entries) == [
        ("people", "ann"),
        ("people", "bob"),
    ]


@every_target
def test_it_loads_thousands_of_entries_all_read_back(to, dest, written):
    entries = [Entry(f"Gauge {n} drifts 潮🌊", topic=(f"Bay {n % 300}",)) for n in range(900)]
    entries += [Entry(f"Note {n}.\n\nMore.", title=f"Note {n}", hook="why") for n in range(250)]
    assert set(outcomes(convert(entries[::2], to, dest))) == {"added"}
    assert set(outcomes(convert(entries[1::2], to, dest))) == {"added"}
    back = memport.read(written)
    assert sorted(entry.text for entry in back.entries) == sorted(entry.text for entry in entries)
    assert not [notice for notice in back.notices if notice.code in ("unlisted", "dangling")]
    findings = memport.check(written).findings
    assert [finding for finding in findings if finding.code != "repeat"] == []


@pytest.mark.parametrize(("lines", "width"), [(120, 20), (190, 20), (199, 20), (100, 245)])
def test_it_loads_an_index_stays_within_what_claude_code_reads(project, lines, width):
    own = "".join(f"- Fact {n:03} ".ljust(width, "x") + "\n" for n in range(lines))
    index = write(store_of(project) / "MEMORY.md", own)
    entries = [Entry(f"Text {n}.", title=f"Note {n}", hook="why") for n in range(120)]
    assert set(outcomes(convert(entries, "claude-code"))) == {"added"}
    text = index.read_text("utf-8")
    assert text.startswith(own)
    assert len(text.strip().split("\n")) <= 200
    assert len(text.strip()) <= 25_000


def with_a_secret_in_every_field():
    secret = token()
    return [
        Entry(f"The key is {secret}", topic=(f"Keys {secret}",), paths=(f"{secret}/**",)),
        Entry(
            f"Deploy with {secret}.",
            title=f"Deploy {secret}",
            description=f"キーは{secret}です",
            hook=secret,
            origin=memport.Origin("claude-code", f"{secret}.md"),
            extra={"file": f"{secret}.md", "frontmatter": {"password": "sunflower"}},
        ),
    ]


@every_writer
def test_nothing_leaks_a_secret_reaches_only_the_archive(to, dest, project):
    source = save(with_a_secret_in_every_field())
    command = ("convert", source, "--to", to, "-o", dest)
    runs = [
        run(*command, "-n", "-v"),
        run(*command, "--json"),
        run(*command, "-v"),
        run("list", source, "-v"),
    ]
    shown = "".join(ran.out + ran.err for ran in runs) + " ".join(tree(project))
    files = tree(project)
    if registry()[to].is_lossless():
        assert token().encode() in files.pop(dest.name)
    for secret in (token(), "sunflower"):
        assert secret.lower() not in (shown + b"".join(files.values()).decode()).lower()


@every_target
def test_nothing_leaks_masked_text_never_replaces_or_doubles_unmasked(to, dest, written):
    source = save([Entry(f"Deploy with {token()}.", title="Deploy")])
    convert(source, to, dest, keep_secrets=True)
    assert outcomes(convert(source, to, dest)) == ["present"]
    assert outcomes(convert([Entry("Deploy with [REDACTED].")], to, dest)) == ["present"]
    assert texts(written) == [f"Deploy with {token()}."]


@pytest.mark.parametrize("to", [name for name in TARGETS if registry()[name].projects == "one"])
def test_nothing_leaks_personal_entries_stay_out_of_git(to, dest, project):
    entries = [
        Entry("Has asthma", "profile"),
        Entry("Be brief", "instruction", scope="user"),
        VARIED[0],
    ]
    assert outcomes(convert(entries, to, dest)) == ["held", "held", "added"]
    assert "asthma" not in all_text(project)
    assert outcomes(convert(entries, to, dest, include_personal=True))[:2] == ["added", "added"]


@every_target
def test_nothing_leaks_projects_stay_apart(to, dest, written, project):
    entries = [Entry("Ours", project=str(project)), Entry("Theirs", project="/elsewhere/vault")]
    plan = convert(entries, to, dest)
    back = {entry.text: entry.project for entry in memport.read(written).entries}
    if registry()[to].projects == "one":
        assert list(back) == ["Ours"]
        assert "--only-project /elsewhere/vault" in plan.results[1].reason
    else:
        assert back == {entry.text: entry.project for entry in entries}


@needs_modes
@pytest.mark.parametrize("to", [*EXPORTS, "memport", "pam", "claude-mem", "memory-tool", "codex"])
def test_nothing_leaks_private_files_are_the_owners_alone(to, dest, project):
    convert(VARIED, to, dest)
    made = [path for path in project.rglob("*") if ".git" not in path.parts]
    assert {stat.S_IMODE(path.stat().st_mode) for path in made} <= {0o600, 0o700}


@pytest.mark.parametrize("to", [name for name in TARGETS if not registry()[name].can_export])
def test_same_again_a_deleted_file_stays_deleted_until_it_is_readded(to, dest, written, project):
    convert(VARIED, to, dest)
    before = tree(project, ledger=False)
    if to == "hermes":  # It has no file for each note.
        by_hand.delete_note(project, "Times are local.")
    else:
        next(project.rglob("tide-feed.md")).unlink()
    assert outcomes(convert(VARIED, to, dest))[-1] == "held"
    assert outcomes(convert(VARIED, to, dest, readd=True))[-1] == "added"
    assert tree(project, ledger=False) == before


@every_target
@pytest.mark.parametrize("name", ["../../escape.md", "CLAUDE.md", "sub/AGENTS.md", ".git/x.md"])
def test_text_stays_text_an_entry_cannot_choose_its_path(to, name, dest, home):
    def file_for(file_name):
        note = Entry(
            "# Long\n\n```\n@a.md\n```", title="Note", hook="why", extra={"file": file_name}
        )
        assert outcomes(convert([note], to, dest)) == ["added"]
        [file] = [home / one for one, data in tree(home, ledger=False).items() if b"# Long" in data]
        run("undo")
        return file

    usual, chosen = file_for("plain.md"), file_for(name)
    assert chosen.is_relative_to(usual.parent)
    assert chosen.name not in ("CLAUDE.md", "AGENTS.md")


def test_each_built_in_format_is_listed_under_its_own_name():
    assert [name for name, format in registry().items() if format.name != name] == []
