"""Three stores that convert into each other in any order, against a model of what is true.

Every version of every memory has a text of its own. A memory is corrected and deleted where it
began, so the model is only the latest text of each, and which of the stores have heard of it.
"""

import re
import shutil
from itertools import permutations

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import memport
from tests.helpers import add_line, forget, learn, rename, tree, write
from tests.promises import by_hand

NAMES = ["a", "b", "c"]
stores = st.sampled_from(NAMES)
choices = st.integers(0, 30)
SUBJECTS = ("tides", "gauges", "buoys", "harbours")


def memory_of(text):
    return re.search(r"m\d+", text)[0]


def revision_of(text):
    return int(re.search(r"rev(\d+)", text)[1])


class Ring(RuleBasedStateMachine):
    def __init__(self, formats, home):
        super().__init__()
        for leftover in ("ring", ".local", ".config"):
            shutil.rmtree(home / leftover, ignore_errors=True)
        self.root, self.formats = home / "ring", dict(zip(NAMES, formats, strict=True))
        self.folders = {name: self.root / name for name in NAMES}
        self.latest, self.home, self.note_names = {}, {}, {}  # By memory.
        self.retired = {name: set() for name in NAMES}  # The texts that each store has lost.
        self.serial = 0
        for name in NAMES:
            self.learn(name, is_note=False)

    def dest(self, name):
        inner = {"agents-md": "AGENTS.md", "mcp-memory": "graph.jsonl"}.get(self.formats[name], "")
        return self.folders[name] / inner

    def read(self, name):
        return memport.read(self.dest(name), format=self.formats[name], allow_empty=True)

    def texts(self, name):
        return [entry.text for entry in self.read(name).entries]

    def own(self, name, choice):
        memories = [memory for memory in self.latest if self.home[memory] == name]
        return memories[choice % len(memories)] if memories else None

    @rule(name=stores, is_note=st.booleans())
    def learn(self, name, is_note):
        self.serial += 1
        memory, folder = f"m{self.serial}", self.folders[name]
        words = " ".join(f"{subject}{self.serial}" for subject in SUBJECTS)
        text = self.latest[memory] = f"{memory} {words} rev0"
        self.home[memory] = name
        if self.formats[name] == "agents-md":
            host = folder / "AGENTS.md"
            write(host, f"- {text}\n\n".encode() + (host.read_bytes() if host.exists() else b""))
        elif self.formats[name] == "codex":
            write(folder / f"memories/extensions/ad_hoc/notes/{memory}.md", text + "\n")
        elif is_note:
            learn(folder, memory, text)
            self.note_names[memory] = memory
        else:
            add_line(folder, text)

    @rule(name=stores, choice=choices)
    def correct(self, name, choice):
        if memory := self.own(name, choice):
            old = self.latest[memory]
            self.latest[memory] = old.replace(
                f"rev{revision_of(old)}", f"rev{revision_of(old) + 1}"
            )
            by_hand.change(self.folders[name], old, self.latest[memory])
            self.retired[name].add(old)

    @rule(name=stores, choice=choices)
    def delete(self, name, choice):
        if memory := self.own(name, choice):
            text = self.latest.pop(memory)
            if memory in self.note_names:
                forget(self.folders[name], self.note_names[memory])
            else:
                by_hand.change(self.folders[name], text, None)
            self.retired[name].add(text)

    @rule(name=stores, choice=choices)
    def rename_a_note(self, name, choice):
        if (memory := self.own(name, choice)) in self.note_names:
            old = self.note_names[memory]
            self.note_names[memory] = f"{old}x"
            rename(self.folders[name], old, f"{old}x")

    @rule(name=stores)
    def move_by_backup_and_restore(self, name):
        if self.texts(name):
            self.serial += 1
            old, new = self.folders[name], self.root / f"{name}{self.serial}"
            source = old if self.formats[name] == "agents-md" else self.dest(name)
            snapshot = memport.backup(
                source, format=self.formats[name], folder=self.root / "usb"
            ).snapshot
            before = self.texts(name)
            shutil.rmtree(old)
            memport.apply(memport.restore(snapshot, map={str(old): str(new)}))
            self.folders[name] = new
            assert self.texts(name) == before

    @rule(way=st.sampled_from(list(permutations(NAMES, 2))), prune=st.booleans())
    def convert(self, way, prune):
        source, target = way
        before, offered = self.texts(target), self.texts(source)

        def plan():
            return memport.plan(
                self.read(source),
                self.formats[target],
                self.dest(target),
                prune=prune,
                include_personal=True,
            )

        files = tree(self.folders[source])
        assert "conflict" not in memport.apply(plan()).counts
        after = self.texts(target)
        assert tree(self.folders[source]) == files
        assert plan().changes == []
        # Nothing doubles, nothing comes back, and no memory goes back to an older version.
        assert len({memory_of(text) for text in after}) == len(after)
        assert not self.retired[target] & set(after)
        revisions = {memory_of(text): revision_of(text) for text in before}
        assert all(revision_of(text) >= revisions.get(memory_of(text), 0) for text in after)
        # Nothing that is still true is lost or left behind.
        true = set(self.latest.values())
        assert true & {*before, *offered} <= set(after)
        self.retired[target] |= set(before) - set(after)

    def teardown(self):
        """Once every store has pruned every other, all three say just what is true."""
        for way in [*permutations(NAMES, 2)] * 2:
            self.convert(way, prune=True)
        for name in NAMES:
            assert sorted(self.texts(name)) == sorted(self.latest.values())
            ledger = [
                data for file, data in tree(self.folders[name]).items() if file.endswith(".jsonl")
            ]
            records = sum(data.count(b'"lineage"') for data in ledger)
            assert records <= 2 * len(self.latest)


@pytest.mark.parametrize(
    "formats", [("claude-code", "agents-md", "codex"), ("claude-code",) * 3], ids="+".join
)
def test_ring(formats, home):
    steps = settings(stateful_step_count=25, max_examples=max(settings().max_examples // 2, 1))
    run_state_machine_as_test(lambda: Ring(formats, home), settings=steps)
