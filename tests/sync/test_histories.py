"""In any history, a sync that skips what has not changed leaves nothing for one that skips nothing."""

import json
import random

import pytest
from hypothesis import settings

import memport
from tests.helpers import all_text, edit, forget, learn, run, write
from tests.sync.scene import LEVEL, ad_hoc_note, new_project, sync


@pytest.mark.parametrize("seed", range(max(settings().max_examples // 4, 1)))
def test_three_assistants_stay_level(home, seed):
    chance = random.Random(seed)
    (home / ".codex").mkdir()
    stores = [
        new_project(name, {"first": f"{name} was founded."}) for name in ("tides", "hives", "kelp")
    ]
    run("sync", "add", *LEVEL)
    if seed % 2:
        run("sync", "add", "claude-code", "--to", "gemini-md", "--each-project", "--both-ways")
    live, dead = {}, set()
    for turn in range(16):
        text, name = f"Berth {turn} takes the boat mark{turn}x.", f"n{turn}"
        action = (
            chance.choice(["learn", "learn", "ad hoc", "imported", "edit", "edit", "forget"])
            if live
            else "learn"
        )
        if action == "learn":
            learn(store := chance.choice(stores), name, text)
            live[store / f"{name}.md"] = f"mark{turn}x"
        elif action == "ad hoc":
            live[write(ad_hoc_note(name), text)] = f"mark{turn}x"
        elif action == "imported":  # Codex's own importer keeps notes for one project.
            project = chance.choice(["tides", "hives", "kelp"])
            folder = home / ".codex/memories_v2/extensions/import/resources" / project
            write(folder / "scope.json", json.dumps({"cwd": str(home / project)}))
            live[write(folder / f"{name}.md", text)] = f"mark{turn}x"
        else:
            dead.add(old := live.pop(file := chance.choice(sorted(live))))
            if action == "edit":
                edit(file, old, f"mark{turn}x")
                live[file] = f"mark{turn}x"
            elif file.parent in stores:
                forget(file.parent, file.stem)
            else:
                file.unlink()
        if chance.random() < 0.8:
            sync()
            assert memport.sync(afresh=True).memory_changes == []
            for held in (all_text(home / ".claude"), all_text(home / ".codex")):
                assert [mark for mark in live.values() if mark not in held] == []
            held = all_text(home, ledger=False)
            assert [mark for mark in dead if mark in held] == []
