"""Three machines with two assistants each, a carrier that is late, and people, in any order.

Every text has a word of its own. The model knows only which words were ever written, and which of
them a person has since edited away or deleted. In the end every store must have exactly the rest.
A version that someone chose in a conflict counts as edited, so it may outlive its deletion.
"""

import re
import shutil
from collections import Counter

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import memport
from tests.helpers import add_line, edit, learn, tree, write
from tests.machines.homes import Home, carry

WORD = re.compile(r"said\d+x")
SUBJECTS = {
    "feed": "The harbour feed is refreshed by the night job called {}.",
    "units": "Heights are given in metres above chart datum, says {}.",
    "deploy": "Releases go out from the main branch with {} only.",
}
machines, subjects = st.integers(0, 2), st.sampled_from(sorted(SUBJECTS))
choices = st.integers(0, 30)


def headed_lines(name, text):
    """Each line with its file and heading. A heading that a person left empty does not travel."""
    heading = ""
    for line in filter(None, text.splitlines()):
        if line.startswith("## "):
            heading = line
        else:
            yield name, heading, line


class Machines(RuleBasedStateMachine):
    def __init__(self, monkeypatch, folder):
        super().__init__()
        monkeypatch.chdir(folder.parent)
        shutil.rmtree(folder, ignore_errors=True)
        self.homes = [Home(monkeypatch, folder / name) for name in ("ann", "users/lee", "w")]
        for home in self.homes:
            home.join().has_used()
            home.run("sync", "add", "claude-code", "--to", "codex", "--each-project", "--both-ways")
        self.written, self.unwanted = set(), set()
        self.chosen = set()
        self.seen = [set() for _ in self.homes]
        self.lost = [set() for _ in self.homes]
        self.old_files = []
        self.learn_a_note(0, "deploy", True)
        self.learn_a_fact(0, "feed", True)
        self.settle_down()

    def new_word(self):
        self.written.add(word := f"said{len(self.written)}x")
        return word

    def words(self, machine):
        """Each word in a note or a fact of Claude Code's store, with its file."""
        files = self.homes[machine].files().items()
        return [
            (word, name)
            for name, text in files
            for line in text.splitlines()
            if not line.startswith(("description:", "name:", "- ["))
            for word in WORD.findall(line)
        ]

    def pick(self, machine, choice):
        words = sorted(self.words(machine))
        return words[choice % len(words)] if words else (None, None)

    def after(self, machine, syncs):
        if syncs:
            self.sync(machine)

    @rule(machine=machines, subject=subjects, syncs=st.booleans())
    def learn_a_note(self, machine, subject, syncs):
        if not (self.homes[machine].store / f"{subject}.md").exists():
            learn(self.homes[machine].store, subject, SUBJECTS[subject].format(self.new_word()))
            self.after(machine, syncs)

    @rule(machine=machines, subject=subjects, syncs=st.booleans())
    def learn_a_fact(self, machine, subject, syncs):
        add_line(self.homes[machine].store, SUBJECTS[subject].format(self.new_word()))
        self.after(machine, syncs)

    @rule(machine=machines, subject=subjects)
    def learn_in_codex(self, machine, subject):
        home, word = self.homes[machine], self.new_word()
        file = home.path / ".codex/memories/MEMORY.md"
        group = (
            f"# Task Group: {subject}\n\nscope: {subject}\napplies_to: cwd={home.project}\n\n"
            f"## Reusable knowledge\n\n- Codex has learned {word}.\n\n"
        )
        write(file, (file.read_text() if file.exists() else "") + group)
        self.sync(machine)

    @rule(machine=machines, choice=choices, syncs=st.booleans())
    def correct(self, machine, choice, syncs):
        word, name = self.pick(machine, choice)
        if word and not self.is_from_codex(word):
            edit(self.homes[machine].store / name, word, self.new_word())
            self.unwanted.add(word)
            self.after(machine, syncs)

    @rule(choice=choices)
    def correct_on_two_machines(self, choice):
        self.correct(choice % 3, choice, True)
        self.correct((choice + 1) % 3, choice, True)
        self.deliver(choice % 3, (choice + 1) % 3)

    @rule(machine=machines, choice=choices, syncs=st.booleans())
    def delete(self, machine, choice, syncs):
        word, name = self.pick(machine, choice)
        if not word or self.is_from_codex(word):
            return
        store = self.homes[machine].store
        self.chosen |= self.rivals_of(machine, word, name)
        if name != "MEMORY.md":
            (store / name).unlink()
        lines = (store / "MEMORY.md").read_text("utf-8").splitlines(keepends=True)
        kept = (line for line in lines if word not in line and f"({name})" not in line)
        write(store / "MEMORY.md", "".join(kept))
        self.unwanted.add(word)
        self.after(machine, syncs)

    @rule(machine=machines, choice=choices)
    def rename_the_heading(self, machine, choice):
        home = self.homes[machine]
        index = re.sub(r"(?m)^## Part \d+\n+", "", home.files().get("MEMORY.md", ""))
        write(
            home.store / "MEMORY.md", re.sub(r"(?m)^- ", f"## Part {choice}\n\n- ", index, count=1)
        )
        self.sync(machine)

    @rule(machine=machines)
    def codex_forgets(self, machine):
        file = self.homes[machine].path / ".codex/memories/MEMORY.md"
        if words := WORD.findall(file.read_text()) if file.exists() else []:
            edit(file, f"- Codex has learned {words[0]}.\n", "")
            self.unwanted.add(words[0])
            self.sync(machine)

    def rivals_of(self, machine, word, name):
        home = self.homes[machine]
        if name != "MEMORY.md":
            stem = name.partition(".")[0] + "."
            return {one for one, file in self.words(machine) if file.startswith(stem)} - {word}
        lines = home.files()[name].splitlines()
        [start] = [line.partition(word)[0] for line in lines if word in line]
        alike = "\n".join(line for line in lines if line.startswith(start))
        return set(WORD.findall(alike)) - {word} if "conflict" in alike else set()

    def is_from_codex(self, word):
        files = (home.path / ".codex/memories/MEMORY.md" for home in self.homes)
        return any(f"learned {word}" in home.text() for home in self.homes) or any(
            file.exists() and word in file.read_text() for file in files
        )

    @rule(machine=machines)
    def sync(self, machine):
        home = self.homes[machine]
        home.sync(force=True)
        self.old_files += tree(home.folder).items()

    @rule(source=machines, receiver=machines)
    def deliver(self, source, receiver):
        carry(self.homes[source], self.homes[receiver])
        self.sync(receiver)

    @rule(receiver=machines, choice=choices, is_cut=st.booleans())
    def deliver_an_old_file(self, receiver, choice, is_cut):
        """It lies beside the newer one, as a carrier leaves a file that it has sent twice."""
        name, data = self.old_files[-1 - choice % len(self.old_files)]
        file = self.homes[receiver].folder / name.replace(".json", " (1).json")
        write(file, data[: len(data) // 2] if is_cut else data)
        self.homes[receiver].sync(force=True)
        file.unlink()

    @invariant()
    def nothing_comes_back(self):
        for machine in range(len(self.homes)):
            now = {word for word, _ in self.words(machine)}
            assert now & self.lost[machine] <= self.chosen
            self.lost[machine] |= self.seen[machine] - now
            self.seen[machine] |= now

    def settle_down(self):
        for home in self.homes:
            carry(home, *self.homes)
        for _ in range(5):
            has_changed = False
            for home in self.homes:
                has_changed |= bool(home.sync(force=True).changes)
                carry(home, *self.homes)
            if not has_changed:
                return
        raise AssertionError("the machines never come to rest")

    def teardown(self):
        self.settle_down()
        self.nothing_comes_back()
        outlived = self.chosen & {word for word, _ in self.words(0)}
        wanted = Counter(self.written - self.unwanted | outlived)
        for machine, home in enumerate(self.homes):
            assert Counter(word for word, _ in self.words(machine)) == wanted
            assert set(WORD.findall(home.text())) == set(wanted)
            codex = memport.read("codex", project=home.project, allow_empty=True).entries
            assert Counter(WORD.findall(" ".join(entry.text for entry in codex))) == wanted
        first, *others = (
            sorted(row for file in home.files().items() for row in headed_lines(*file))
            for home in self.homes
        )
        assert others == [first, first]


def test_machines_converge_lose_nothing_and_bring_nothing_back(monkeypatch, tmp_path):
    few = settings(
        max_examples=max(settings().max_examples // 4, 1),
        stateful_step_count=20,
        phases=[Phase.generate],
    )
    run_state_machine_as_test(lambda: Machines(monkeypatch, tmp_path / "homes"), settings=few)
