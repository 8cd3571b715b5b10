"""A whole format in another package: a `.facts` file, with one fact a line."""

from memport.contract import (
    Entry,
    Format,
    LedgerPlace,
    Located,
    Origin,
    Reader,
    Target,
    Workspace,
)


def facts_in(reader, name):
    lines = reader.text(name).split("\n")
    return [
        Located(Entry(line, origin=Origin("facts", name, number + 1)), name, number, number + 1)
        for number, line in enumerate(lines)
        if line.strip()
    ]


class FactsFile(Target):
    def __init__(self, destination):
        self.name = destination.path.name
        self.ledger = LedgerPlace(key=self.name)
        self.workspace = Workspace(destination.path.parent, destination.changes)
        source = self.workspace.source
        self.located = facts_in(Reader(source), self.name) if source.has(self.name) else []

    def render(self, edit):
        draft = self.workspace.draft(self.name)
        for located in [*edit.remove, *edit.replace]:
            draft.replace(located.start, located.end, "")
        for entry in [*edit.replace.values(), *edit.add]:
            if "\n" not in entry.text:  # memport holds what is left out.
                draft.append(entry.text + "\n")
        self.workspace.save_drafts()


class Facts(Format):
    name = "facts"
    summary = "One fact a line"

    def detect(self, source):
        return (source.named_file or "").endswith(".facts")

    def read(self, source, machine):
        reader = Reader(source)
        return reader.finish(one.entry for one in facts_in(reader, source.only_file()))

    def open_target(self, destination):
        return FactsFile(destination)


FORMAT = Facts()
