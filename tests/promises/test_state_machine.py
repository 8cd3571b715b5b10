"""Two sources, one target, and a person, in any order."""

import shutil

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import memport
from memport import Entry, Machine
from memport.formats import archive
from tests.helpers import TARGETS, convert, dest_for, source_for, tree, write
from tests.promises import by_hand

sources = st.sampled_from(["ann", "bob"])


class Story(RuleBasedStateMachine):
    """Every text is unique, so the model is just sets of texts."""

    def __init__(self, to, folder):
        super().__init__()
        for leftover in (folder, Machine.current().state_folder):
            shutil.rmtree(leftover, ignore_errors=True)
        self.to, self.folder, self.target = to, folder, folder / "target"
        self.texts = {"ann": {}, "bob": {}}  # By note name, or by a number for a fact.
        self.serial = 0
        self.edited, self.unwanted = set(), set()
        self.history = []
        self.learn("ann", "anchor")
        self.run("ann", prune=False)
        self.history.clear()

    def held(self):
        found = memport.read(source_for(self.to, self.target), format=self.to)
        return [entry.text for entry in found.entries]

    @rule(source=sources, name=st.sampled_from(["testing", "deploy", 1, 2]))
    def learn(self, source, name):
        self.serial += 1
        self.texts[source][name] = f"said-{source}-{name}-{self.serial}."

    @rule(source=sources, name=st.sampled_from(["testing", "deploy", 1, 2]))
    def forget(self, source, name):
        self.texts[source].pop(name, None)

    @rule(source=sources, prune=st.booleans())
    def run(self, source, prune):
        own = self.texts[source]
        if not own:
            return
        entries = [
            Entry(text)
            if isinstance(name, int)
            else Entry(text, title=name, extra={"file": f"{name}.md"})
            for name, text in own.items()
        ]
        path = write(self.folder / f"{source}.json", archive.dump(entries))
        files = tree(self.target)
        before = set(self.held()) if files else set()
        plan = convert(path, self.to, dest_for(self.to, self.target), prune=prune)
        after = set(self.held())
        if plan.changes:
            self.history.append(files)
        assert all(text.startswith(f"said-{source}") for text in before - after)
        assert not (before - after) & set(own.values())
        assert all(
            (one.entry.text in after) == (one.outcome not in ("held", "pruned"))
            for one in plan.results
        )
        if not self.unwanted:
            assert set(own.values()) <= after
        if prune:
            assert {text for text in after if text.startswith(f"said-{source}")} <= set(
                own.values()
            )
        assert convert(path, self.to, dest_for(self.to, self.target), prune=prune).changes == []

    @rule(choice=st.integers(0, 20), deletes=st.booleans())
    def touch(self, choice, deletes):
        theirs = [text for text in self.held() if text.startswith("said") and "anchor" not in text]
        if not theirs:
            return
        text = theirs[choice % len(theirs)]
        deletes = deletes and text.split("-")[2].isdigit()
        by_hand.change(self.target, text, None if deletes else f"edited-{text[5:]}")
        self.unwanted.add(text)
        self.edited |= set() if deletes else {f"edited-{text[5:]}"}
        self.history.clear()

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        memport.undo()
        assert tree(self.target) == self.history.pop()

    @invariant()
    def a_persons_changes_stay_and_nothing_doubles(self):
        held = self.held()
        assert len(held) == len(set(held))
        assert self.edited <= set(held)
        assert not self.unwanted & set(held)


@pytest.mark.parametrize("to", TARGETS)
def test_story(to, tmp_path):
    steps = settings(stateful_step_count=20, max_examples=max(settings().max_examples // 4, 1))
    run_state_machine_as_test(lambda: Story(to, tmp_path / "story"), settings=steps)
