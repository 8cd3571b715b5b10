"""Qwen Code, Serena and folders of Markdown notes: what is particular to each."""

import json
import shutil
from pathlib import Path

import frontmatter
import pytest

import memport
from memport import Entry
from tests.helpers import (
    FIXTURES,
    all_text,
    become,
    convert,
    edit,
    git,
    make_store,
    outcomes,
    run,
    store_of,
    texts,
    tree,
    write,
)
from tests.promises.entries import VARIED

LIVE = [("qwen-code", ()), ("qwen-code", ("--global",)), ("serena", ()), ("serena", ("--global",))]
LIVE += [("markdown", ("--global",))]


def format_of(path):
    [source] = memport.read(path).sources
    return source.format.name


def names_in(folder):
    return sorted(tree(folder, ledger=False))


def place_of(format):
    [store] = [store for store in memport.scan().stores if store.format == format]
    return memport.Machine.current().absolute(store.path)


def basic_memory_projects(home, default, **folders):
    projects = {name: {"path": str(folder)} for name, folder in folders.items()}
    settings = {"projects": projects, "default_project": default}
    write(home / ".basic-memory/config.json", json.dumps(settings))


@pytest.mark.parametrize(("format", "level"), LIVE)
def test_every_command_knows_a_live_store(format, level, home):
    source = make_store(home / "store", {"ferry": "It leaves at dawn."}, ["Buoys are green"])
    run("sync", "add", source, "--to", format, *level)
    run("sync", "-y")
    folder = place_of(format)
    assert run("check", *level, "--json").json["findings"] == []
    edit(source / "ferry.md", "dawn", "dusk")
    run("sync", "-y")
    assert sorted(texts(format, user_level=bool(level))) == [
        "Buoys are green",
        "It leaves at dusk.",
    ]
    run("backup", "-o", home / "saved")
    before = tree(folder)
    for lose in ((folder / "ferry.md").unlink, lambda: shutil.rmtree(folder)):
        lose()
        run("restore", next((home / "saved").glob("2*")), "-y")
        assert tree(folder) == before
    assert str(folder / "ferry.md") in [hit.file for hit in memport.find("at dusk").hits]
    run("forget", "Buoys", "-y")
    assert "buoys" not in (all_text(folder) + " ".join(tree(folder))).lower()


@pytest.mark.parametrize("format", ["qwen-code", "serena", "markdown"])
def test_a_users_store_is_personal_even_when_it_is_named_by_its_path(format):
    convert([Entry("Buoys are green")], format, user_level=True)
    folder = place_of(format)
    write(folder / "own.md", "---\ntype: project\n---\nThe ferry leaves at dawn.\n")
    assert outcomes(convert(folder, "agents-md")) == ["held", "held"]


@pytest.mark.parametrize(
    ("files", "named", "format"),
    [
        (["v/.obsidian/app.json", "v/a.md"], "v", "markdown"),
        (["memory-bank/progress.md"], "memory-bank", "markdown"),
        (["v/a.md", "v/sub/b.md", "v/1.png", "v/2.png", "v/3.png"], "v", "markdown"),
        (["p/.serena/memories/a.md", "p/main.py"], "p", "serena"),
        (["p/.serena/memories/a.md", "p/.serena/project.yml"], "p/.serena", "serena"),
        (["p/.serena/memories/a.md"], "p/.serena/memories", "serena"),
        ([".serena/memories/global/a.md", ".serena/serena_config.yml"], ".serena", "serena"),
        ([".qwen/memories/a.md"], ".qwen/memories", "qwen-code"),
        ([".qwen/projects/x/memory/a.md"], ".qwen/projects/x", "qwen-code"),
        (["v/.obsidian/app.json", "v/MEMORY.md"], "v", "claude-code"),
        (["memory/.obsidian/app.json", "memory/MEMORY.md", "memory/a.md"], "memory", "claude-code"),
        (["v/.obsidian/app.json", "v/MEMORY.md", "v/sub/a.md"], "v", "markdown"),
        (["v/.obsidian/app.json", "v/CLAUDE.md", "v/a/b/c.md"], "v", "markdown"),
        (["v/.obsidian/app.json", "v/AGENTS.md", "v/MEMORY.md", "v/a.md"], "v", "markdown"),
        (["memory-bank/AGENTS.md", "memory-bank/progress.md"], "memory-bank", "markdown"),
        (["p/CLAUDE.md", "p/README.md", "p/docs/a.md"], "p", "claude-md"),
        (["p/.serena/memories/a.md", "p/CLAUDE.md"], "p", "claude-md"),
        (["memories/a.md", "memories/b.md"], "memories", "memory-tool"),
        (["v/a.md"], "v", "text"),
    ],
)
def test_a_folder_is_detected(files, named, format, home):
    for name in files:
        write(home / name, "- Buoys are green.\n")
    assert format_of(home / named) == format


def test_a_folder_of_code_is_no_folder_of_notes(home):
    for name in ("README.md", "CHANGELOG.md", "a.py", "b.py", "c.py"):
        write(home / "code" / name, "Words.\n")
    assert "no memory of a known format" in run("list", home / "code", status=1).err


def test_a_serena_folder_that_was_written_as_another_format_keeps_its_ledger(project):
    convert(VARIED, "memory-tool", project / ".serena/memories")
    assert format_of(project / ".serena/memories") == "memory-tool"


# Qwen Code


@pytest.fixture
def qwen(home):
    return shutil.copytree(FIXTURES / "qwen-code-project/memory", home / "copy")


def test_qwens_files_have_their_type_and_caption_where_it_looks(qwen):
    before = (qwen / "MEMORY.md").read_bytes()
    convert([VARIED[7], Entry("Buoys are green")], "qwen-code", qwen)
    lines = (qwen / "testing.md").read_text("utf-8").split("\n")
    assert lines[1] == "name: Test against a real database"
    assert "no mocks for SQL" in lines[2]
    assert VARIED[7].description in lines[2]
    assert "type: feedback" in lines
    assert "\ntype: project\n" in (qwen / "project-facts.md").read_text("utf-8")
    index = (qwen / "MEMORY.md").read_bytes()
    assert index.startswith(before + b"\n- [Test against a real database](testing.md) ")


def test_each_fact_for_qwen_is_within_what_it_recalls_of_a_file(qwen):
    for start in (0, 30, 60):
        facts = [Entry(f"Gauge {n} stands on pier {n}") for n in range(start, start + 30)]
        convert(facts, "qwen-code", qwen)
    sizes = [
        len(file.read_text("utf-8").split("---")[2].strip()) for file in qwen.glob("project-facts*")
    ]
    assert len(sizes) == 3
    assert max(sizes) <= 1200


def test_a_full_qwen_index_is_left_as_it_is_and_new_files_are_its_oldest(home):
    for n in range(200):
        write(home / f"q/{n}.md", f"---\nname: N{n}\ndescription: d\ntype: project\n---\nT{n}\n")
    index = write(home / "q/MEMORY.md", "\n".join(f"- [N{n}]({n}.md) — d" for n in range(200)))
    before = tree(home / "q", mtimes=True)
    assert outcomes(convert([VARIED[7]], "qwen-code", home / "q")) == ["added"]
    assert index.read_bytes() == before["MEMORY.md"][0]
    oldest = min(time for _, time in before.values())
    assert (home / "q/testing.md").stat().st_mtime_ns < oldest


def test_the_sub_index_for_qwen_follows_what_is_pruned(home):
    source = make_store(home / "store", {f"n{n}": f"Text {n}." for n in range(150)})
    convert(source, "qwen-code")
    folder = place_of("qwen-code")
    assert "(n99.md)" in (folder / "more-memories.md").read_text("utf-8")
    assert 0.7 <= next(one.fullness for one in memport.scan().stores) <= 0.71
    shutil.rmtree(source)
    convert(make_store(source, {"n0": "Text 0."}), "qwen-code", prune=True)
    assert names_in(folder) == ["MEMORY.md", "n0.md"]
    assert (folder / "MEMORY.md").read_text("utf-8") == "- [N0](n0.md) — hook of n0 · About n0\n"


def test_check_finds_what_qwen_does_not_load_and_lists_what_it_can(qwen):
    write(qwen / "nested.md", "---\nname: a\nmetadata:\n  type: project\n---\nNested.\n")
    write(qwen / "new.md", "---\nname: New\ndescription: Fresh\ntype: user\n---\nFresh text.\n")
    edit(
        qwen / "MEMORY.md", "- [Depths]", "- A loose fact\n- [Gone](gone.md) — no file\n- [Depths]"
    )
    assert "A loose fact" in texts(qwen)
    assert "no file" not in " ".join(texts(qwen))
    found = [(one.code, Path(one.file).name) for one in memport.check(qwen).findings]
    assert sorted(found) == [
        ("dangling", "MEMORY.md"),
        ("not-loaded", "MEMORY.md"),
        ("not-loaded", "nested.md"),
        ("unlisted", "new.md"),
    ]
    memport.apply(memport.check(qwen).fix())
    assert (qwen / "MEMORY.md").read_text("utf-8").endswith("- [New](new.md) — Fresh\n")


def test_restore_gives_a_newer_qwen_index_its_lost_lines(qwen, home):
    edit(qwen / "MEMORY.md", "- [Depths]", "- A loose fact\n- [Depths]")
    run("backup", qwen, "-o", home / "saved")
    (qwen / "feedback/depths.md").unlink()
    kept = "- [Harbour refresh](project/refresh.md) — Harbour data refreshes on Mondays"
    write(qwen / "MEMORY.md", kept)
    run("restore", next((home / "saved").glob("2*")), "-y")
    assert (qwen / "MEMORY.md").read_text("utf-8").splitlines() == [
        kept,
        "- A loose fact",
        "- [Depths](feedback/depths.md) — Depths go in metres",
    ]
    assert names_in(qwen) == ["MEMORY.md", "feedback/depths.md", "project/refresh.md"]


def test_qwen_memory_that_is_switched_off_is_reported(home):
    write(home / ".qwen/settings.json", '{"memory": {"enableManagedAutoMemory": false}} // off')
    plan = convert([Entry("Buoys are green")], "qwen-code")
    assert any("switched off" in notice.message for notice in plan.notices)
    assert "switched off" in run("check", status=1).out


def test_a_projects_settings_cannot_send_qwen_memory_elsewhere(home, project):
    write(project / ".qwen/settings.json", '{"advanced": {"runtimeOutputDir": "~/elsewhere"}}')
    convert([Entry("Buoys are green")], "qwen-code")
    assert place_of("qwen-code").is_relative_to(home / ".qwen/projects")


def test_the_qwen_stores_of_other_projects_are_found_and_restored_in_a_new_home(
    home, tmp_path, monkeypatch
):
    (home / "other").mkdir()
    convert([Entry("Buoys are green")], "qwen-code", project=home / "other")
    assert [store.project for store in memport.scan().stores] == [str(home / "other")]
    run("backup", "-o", tmp_path / "saved")
    become(monkeypatch, tmp_path / "new", tmp_path / "new/other")
    run("restore", next((tmp_path / "saved").glob("2*")), "-y")
    assert texts("qwen-code") == ["Buoys are green"]


def test_forget_leaves_no_piece_of_the_text_in_a_line_that_qwen_has_cut(home):
    said = "Releases are cut on Mondays and signed by Bartholomew Featherstonehaugh"
    header = f"---\nname: Release\ndescription: {said}\ntype: project\n---\n"
    write(home / ".qwen/memories/release.md", f"{header}\nRelease on Mondays.\n")
    index = write(home / ".qwen/memories/MEMORY.md", f"- [Release](release.md) — {said[:-15]}…")
    run("forget", "Bartholomew Featherstonehaugh", "-y")
    assert "Barth" not in all_text(index.parent)
    assert index.read_text("utf-8").startswith("- [Release](release.md)")


# Serena


def test_a_serena_name_has_the_subjects_in_its_file_and_loses_those_that_go(home, project):
    source, folder = write(home / "MEMORY.md", "- Uses Postgres\n- Runs on Heroku\n"), ".serena"
    convert(source, "serena")
    assert names_in(folder) == ["memories/project-facts-postgres-heroku.md"]
    write(source, "- Uses Postgres\n- Mail goes by Sendgrid\n")
    convert(source, "serena", prune=True)
    assert names_in(folder) == [
        "memories/project-facts-postgres.md",
        "memories/project-facts-sendgrid.md",
    ]
    assert convert(source, "serena", prune=True).changes == []
    write(source, "- Mail goes by Sendgrid\n")
    convert(source, "serena", prune=True)
    assert names_in(folder) == ["memories/project-facts-sendgrid.md"]


def test_forget_leaves_no_word_of_the_text_in_a_serena_name(project):
    convert([Entry("the spare key is under the flowerpot"), Entry("Uses Postgres")], "serena")
    assert "flowerpot" in " ".join(tree(project))
    run("forget", "spare key", "-y")
    assert "flowerpot" not in " ".join(tree(project)) + all_text(project)
    assert texts("serena") == ["Uses Postgres"]
    assert names_in(".serena/memories") == ["project-facts-postgres.md"]


def test_forget_names_a_serena_file_after_what_is_left_and_references_follow(project):
    folder = project / ".serena/memories"
    write(folder / "crew/ilse_brandt.md", "# Signing\n\nAsk Ilse Brandt.\n\nKeys are in Vault.\n")
    core = write(folder / "core.md", "See `mem:crew/ilse_brandt`, or [[Ilse_Brandt#Keys|this]].\n")
    run("forget", "Ilse Brandt", "-y")
    assert names_in(folder) == ["core.md", "crew/signing-vault.md"]
    expected = "See `mem:crew/signing-vault`, or [[signing-vault#Keys|this]].\n"
    assert core.read_text("utf-8") == expected


def test_a_serena_name_has_no_filler_for_a_subject():
    convert([Entry("Use pnpm, never npm.")], "serena")
    assert names_in(".serena/memories") == ["project-facts-pnpm.md"]


def test_serena_gets_nothing_personal_even_before_git_init_unless_git_ignores_it(home, project):
    (home / "new").mkdir()
    personal = [Entry("Keeps bees", "profile")]
    assert outcomes(convert(personal, "serena", project=home / "new")) == ["held"]
    git("init", "--quiet")
    write(project / ".gitignore", ".serena/\n")
    assert outcomes(convert(personal, "serena")) == ["added"]


def test_an_entry_that_serena_would_hide_is_held(project):
    write(project / ".serena/project.yml", 'ignored_memory_patterns: ["test.*", "("]\n')
    plan = convert(VARIED[7:], "serena")
    assert outcomes(plan) == ["held", "added"]
    assert "ignored_memory_patterns" in plan.results[0].reason


def test_the_projects_in_serenas_settings_are_scanned(home):
    write(home / "other/.serena/memories/a.md", "Buoys are green.\n")
    settings = write(home / ".serena/serena_config.yml", f"projects:\n- {home / 'other'}\n")
    assert [store.project for store in memport.scan().stores] == [str(home / "other")]
    write(settings, "projects: [\n")
    assert "serena_config.yml: not valid YAML" in memport.scan().notices[0].message


# Markdown


def test_a_vault_gives_its_notes_and_reports_the_rest(home):
    files = {
        ".obsidian/app.json": "{}",
        ".trash/old.md": "Thrown away.",
        "Memory.md": "- DDR5\n- See [it](cpu.md)",
        "cpu.md": "\ufeff---\r\ntitle: The CPU\r\ntags: [parts]\r\n---\r\nEight cores.\r\n",
        "empty.md": "",
        "card.md": "---\ntitle: Only a card\n---\n",
        "plan.excalidraw.md": "---\nexcalidraw-plugin: parsed\n---\n{}",
        "a.png": "",
        "b.png": "",
        "tool/.git/HEAD": "",
        "tool/README.md": "Another project.",
    }
    for name, text in files.items():
        write(home / "vault" / name, text)
    memory = memport.read(home / "vault")
    assert [(entry.title, entry.text) for entry in memory.entries] == [
        ("Memory", files["Memory.md"]),
        ("The CPU", "Eight cores."),
    ]
    assert sorted(Path(one.file).name for one in memory.notices) == [
        "a.png",
        "card.md",
        "plan.excalidraw.md",
        "tool",
    ]


def test_forget_reaches_the_notes_that_obsidian_has_deleted(home):
    write(home / "basic-memory/kept.md", "Buoys are green.\n")
    deleted = write(home / "basic-memory/.trash/old.md", "Fog.\n\nLives at Zebra Lane.\n")
    run("forget", "Zebra Lane", "-y")
    assert deleted.read_text("utf-8") == "Fog.\n"


def test_a_vaults_templates_are_skipped(home):
    files = {
        ".obsidian/templates.json": '{"folder": "Meta/Vorlagen"}',
        "Meta/Vorlagen/Person.md": "- Birthday:",
        "_templates/Day.md": "# <% tp.file.title %>",
        "Mail templates/Thanks.md": "Thank Ilse by name.",
    }
    for name, text in files.items():
        write(home / "vault" / name, text)
    memory = memport.read(home / "vault")
    assert [entry.text for entry in memory.entries] == ["Thank Ilse by name."]
    assert sorted(Path(one.file).name for one in memory.notices) == ["Day.md", "Person.md"]


def test_a_vault_does_not_read_the_copies_in_its_own_instruction_file(project):
    write(project / ".obsidian/app.json", "{}")
    write(project / "buoys.md", "Buoys are green.\n")
    write(project / "AGENTS.md", "Keep notes short.\n")
    assert outcomes(convert(project, "agents-md")) == ["added"]
    assert convert(project, "agents-md").changes == []
    assert texts(project) == ["Buoys are green."]


def test_forget_keeps_a_notes_other_properties_and_names_a_canvas(home):
    write(home / "basic-memory/Rui.md", "---\nberth: 12\nemployer: Sonae\n---\n")
    write(home / "basic-memory/Ana.md", "---\nberth: 14\n---\nLeft Sonae.\n")
    write(home / "basic-memory/Job.md", "---\ntitle: Job\npermalink: job\n---\nSonae pays.\n")
    write(home / "basic-memory/a.canvas", '{"nodes": [{"text": "Call Sonae"}]}')
    plan = memport.forget("Sonae")
    memport.apply(plan)
    assert tree(home / "basic-memory") == {
        "Rui.md": b"---\nberth: 12\n---\n",
        "Ana.md": b"---\nberth: 14\n---\n",
        "a.canvas": b'{"nodes": [{"text": "Call Sonae"}]}',
    }
    assert any("in Obsidian" in one.message for one in plan.notices)


@pytest.mark.parametrize("sign", [".obsidian/app.json", "other.md"])
def test_forget_reaches_the_notes_and_the_instruction_files_of_a_folder(sign, home):
    write(home / "vault" / sign, "{}")
    names = ["CLAUDE.md", "AGENTS.md", ".claude/rules/a.md", "People/Ilse.md"]
    files = [write(home / "vault" / name, "- Fog.\n- Lives at Zebra Lane.\n") for name in names]
    assert len(memport.find("Zebra Lane", also=[home / "vault"]).hits) == len(files)
    run("forget", "Zebra Lane", "--also", home / "vault", "-y")
    assert {file.read_text("utf-8") for file in files} == {"- Fog.\n"}


def test_one_basic_memory_note_is_read_without_its_front_matter():
    [text] = texts(FIXTURES / "markdown-basic-memory/notes/people/Mara.md")
    assert text.startswith("## Observations")


def test_notes_have_properties_that_obsidian_can_show_and_a_permalink_each(home):
    convert(VARIED, "markdown", home / "vault")
    (home / "vault/testing.md").rename(home / "vault/renamed.md")
    convert([Entry("Other words.", title="Testing")], "markdown", home / "vault")
    posts = [frontmatter.load(file) for file in (home / "vault").glob("*.md")]
    assert len({post["permalink"] for post in posts}) == len(posts)
    assert all(post["title"] and post["type"] for post in posts)
    assert not any(isinstance(value, dict) for post in posts for value in post.metadata.values())


def test_an_edit_that_comes_back_to_a_vault_keeps_the_notes_properties(home, project):
    header = "title: Mara\ntype: person\npermalink: people/mara\npublish: true\ntags:\n  - crew\n"
    note = write(home / "vault/Mara.md", f"---\n{header}---\n\nSails a ketch.\n")
    before = frontmatter.load(note).metadata
    convert(home / "vault", "claude-code")
    edit(store_of(project) / "Mara.md", "\nSails a ketch", "\nSails a yawl")
    assert outcomes(convert("claude-code", "markdown", home / "vault")) == ["updated"]
    after = frontmatter.load(note)
    assert after.content == "Sails a yawl."
    assert {key: after[key] for key in before} == before


def test_each_basic_memory_project_is_a_store_and_is_restored_to_its_own_folder(home, project):
    folders = {"work": home / "work", "life": home / "life", "tides": project / "notes"}
    for name, folder in folders.items():
        write(folder / "a.md", f"About {name}.\n")
    basic_memory_projects(home, "tides", **folders)
    assert texts("markdown", user_level=True)[0] == "About tides."
    basic_memory_projects(home, "life", **folders)
    assert texts("markdown") == ["About tides."]
    assert texts("markdown", user_level=True) == ["About life.", "About work."]
    run("backup", "-o", home / "saved")
    basic_memory_projects(home, "work", **folders)
    for folder in folders.values():
        shutil.rmtree(folder)
    run("restore", next((home / "saved").glob("2*")), "-y")
    for name, folder in folders.items():
        assert tree(folder) == {"a.md": f"About {name}.\n".encode()}


def test_a_projects_memory_reaches_the_users_notes_only_when_asked(home):
    source = make_store(home / "store", {"ferry": "It leaves at dawn."})
    assert "basic-memory" in run("convert", source, "--to", "markdown", "-y", status=2).err
    each = run("convert", source, "--to", "markdown", "--each-project", "-y", status=2)
    assert "would mix them" in each.err
    assert not (home / "basic-memory").exists()


@pytest.mark.parametrize(
    "header",
    [
        "created: 2026-03-04T10:00:00Z\nupdated: 2026-03-05 08:00:00\n",
        'tags: [crew, "cook"]\naliases:\ndescription:\npublish: Yes\nseen: []\n',
        f"title: {'A long title ' * 12}\nlinks:\n  home: 'a: b'\n  done: False\n",
    ],
)
def test_a_header_that_a_program_has_saved_again_is_the_same_note(header, home):
    note = write(home / "memory-bank/Ilse.md", f"---\n{header}---\nIlse cooks.\n\n")
    before, post = memport.read(note.parent).entries, frontmatter.load(note)
    post.metadata = {"title": "Ilse", "type": "note", "permalink": "main/ilse"} | post.metadata
    write(note, frontmatter.dumps(post))
    assert memport.read(note.parent).entries == before


@pytest.mark.parametrize("to", ["qwen-code", "claude-code"])
@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("# Progress\n\n## Now\nThe ferry\n## Next\n- Buoys", "Now: The ferry; Next: Buoys"),
        ("Progress\n========\n\nRun make.\n\nThen rest", "Run make. Then rest"),
        ("## Status\n\nAll is *well*.", "Status: All is well."),
    ],
)
def test_a_made_description_skips_the_title_and_sets_headings_apart(to, text, description, home):
    convert([Entry(text, title="progress")], to, home / "out")
    assert (home / "out/MEMORY.md").read_text("utf-8").endswith(f"(progress.md) — {description}\n")
    assert description in (home / "out/progress.md").read_text("utf-8").partition("\n---")[0]


@pytest.mark.parametrize("to", ["markdown", "claude-code", "agents-md", "memport"])
def test_a_run_that_writes_to_a_named_place_says_how_to_undo_it(to, home):
    source = make_store(home / "store", {"ferry": "It leaves at dawn."})
    command = ("convert", source, "--to", to, "-o", home / "out")
    assert "`memport undo`" in run(*command).err
    assert "`memport undo`" not in run(*command).err
    run("undo")
    assert not (home / "out").exists()


def test_forget_clears_a_description_that_was_cut_below_a_title(home):
    text = "# Lease\n\n## Now\n\nThe lease of the northern berth and its shed was signed by "
    note = Entry(text + "Bartholomew Featherstonehaugh.\n\nIt ends in May.", title="Lease")
    convert([note], "qwen-code")
    assert "Bartholomew…" in (place_of("qwen-code") / "MEMORY.md").read_text("utf-8")
    run("forget", "Bartholomew Featherstonehaugh", "-y")
    assert "Bartholomew" not in all_text(place_of("qwen-code"))
