"""A whole format in another package: a `.facts` file, with one fact a line."""

from memport.contract import Entry, FileTarget, Format, Reader


class FactsFile(FileTarget):
    def render(self, edit):
        # An entry that is left out does not read back, so memport reports it as held.
        lines = [f"{one.text}\n" for one in edit.applied_to(self.located) if "\n" not in one.text]
        self.workspace.write(self.name, "".join(lines).encode())


class Facts(Format):
    name = "facts"
    summary = "One fact a line"

    def detect(self, source):
        return (source.named_file or "").endswith(".facts")

    def read(self, source, machine):
        reader = Reader(source)
        lines = reader.text(source.only_file()).split("\n")
        return reader.finish(Entry(line) for line in lines if line.strip())

    def open_target(self, destination):
        return FactsFile(self, destination)


FORMAT = Facts()
