"""A file of several facts still travels line by line once an assistant has replaced its header."""

import pytest

from tests.helpers import edit, write
from tests.machines.homes import level

HEADER = "---\nname: setup\ndescription: How to run things\nmetadata:\n  type: project\n---\n\n"
FACTS = "- The dev server runs on port 4200\n- Use pnpm, never npm.\n- Staging is on Fly\n"


@pytest.mark.parametrize("name", ["harbour.md", "setup.md"])
@pytest.mark.parametrize("header", [HEADER, "", "# Setup\n\n"])
def test_a_correction_on_another_machine_replaces_the_old_fact(homes, new_home, header, name):
    ann, lee, _ = homes
    reply = write(ann.path / "facts/MEMORY.md", f"# Memory\n\n## Harbour\n\n{FACTS}").parent
    ann.run("convert", reply, "--to", "claude-code", "-C", ann.project, "--yes")
    level(*homes)
    (ann.store / "harbour.md").unlink()
    write(ann.store / name, header + FACTS.replace("Fly", "Fly in Paris"))
    edit(ann.store / "MEMORY.md", "(harbour.md)", f"({name})")
    edit(lee.store / "harbour.md", "4200", "4300")
    homes.append(new_home("home/new").join())
    level(*homes)
    for home in homes:
        assert home.files() == ann.files()
    assert "4300" in ann.text() and "in Paris" in ann.text()
    assert [line for line in ann.text().split("\n") if line.endswith(("port 4200", "on Fly"))] == []
    edit(homes[3].store / name, "pnpm, never", "pnpm 9, never")
    edit(lee.store / name, "Paris", "Lille")
    level(*homes)
    assert "pnpm 9" in ann.text() and "Lille" in ann.text() and "conflict" not in ann.text()
