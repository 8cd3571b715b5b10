"""This module plans to take wanted text out of some stores: their files and their ledgers."""

from collections.abc import Callable, Sequence
from pathlib import Path

from memport import limits
from memport.app import privacy
from memport.app.forget.find import note_folders
from memport.app.memory import SourceMemory
from memport.contract import Destination, Edit, Source, Stage, Target, Workspace
from memport.errors import TargetError
from memport.layouts.erase import Erasing
from memport.merge import erasure
from memport.merge.erasure import Outcome, Rebasing
from memport.merge.ledger import embedded, open_ledger
from memport.merge.ledger import files as ledger_files
from memport.merge.ledger.record import Record
from memport.merge.link import link
from memport.merge.signature import Signer
from memport.model import Entry
from memport.sources.ledgers import LedgerPlace, is_ledger_file
from memport.text import frontmatter
from memport.text.file_text import FileText, is_prose
from memport.text.wanted import Wanted


class StoreErasure:
    """One store that loses the text. `erase` plans it, together with the others."""

    def __init__(
        self,
        memory: SourceMemory,
        names: Sequence[str],
        destination: Destination,
        read_again: Callable[[Source], SourceMemory],
    ) -> None:
        """`names` are the files that may be changed, and `destination` is their folder."""
        self.before = self.after = memory
        self.format, self._names = memory.format, names
        self._destination, self._read_again = destination, read_again
        self.workspace = Workspace(destination.path, destination.changes)
        self.renamed: dict[str, str] = {}
        self.outcomes: list[Outcome] = []
        self._records: dict[LedgerPlace, list[Record]] = {}

    @property
    def gone(self) -> list[Entry]:
        return [self.before.entries[one.old.position] for one in self.outcomes if not one.new]

    @property
    def shortened(self) -> list[Entry]:
        """The entries that have lost a part of their text."""
        return [new for old, new in self.outcomes if new and new.text != old.as_read.text]

    def erase_files(self, wanted: Wanted) -> None:
        source = self.workspace.source
        names = [name for name in self._names if source.has(name) and not is_ledger_file(name)]
        files = {name: FileText.of(source.data(name, limits.JSON_BYTES)) for name in names}
        prose = {name: file for name, file in files.items() if is_prose(name, file.text)}
        others = files.keys() - prose.keys()
        if self.before.source.named_file in others or not self.format.is_markdown():
            self._erase_entries(wanted)
        else:
            done = self._erase_prose(prose, wanted)
            for name in others:
                if (to := done.moved(name)) != name:
                    self.renamed[name] = to
                    self.workspace.copy(source, name, to)
                    self.workspace.remove(name)

    def _target(self) -> Target:
        path = self._destination.path / (self.before.source.named_file or "")
        return self.format.open_target(self._destination._replace(path=path))

    def _erase_entries(self, wanted: Wanted) -> None:
        """A file that is no prose is written again by its format."""
        target = self._target()
        located = (one for one in target.located if one.file in self._names)
        left = {one: wanted.entry_without(one.entry) for one in located}
        edit = Edit(
            replace={one: new for one, new in left.items() if new and new is not one.entry},
            remove=[one for one, new in left.items() if new is None],
        )
        if edit.replace or edit.remove:
            target.render(edit)

    def _erase_prose(self, files: dict[str, FileText], wanted: Wanted) -> Erasing:
        notes = {entry.origin.file for entry in self.before.reading.entries if entry.file}

        def is_host(name: str) -> bool:
            if name in self.before.reading.detached_files or name == self.before.source.named_file:
                return True
            text = files[name].text.replace("\r\n", "\n")
            if name in notes or frontmatter.split(text).fields:
                return False
            return self.format.is_index(name) or Path(name).stem.isupper() or "memport:" in text

        texts = {name: file.text for name, file in files.items()}
        folders = note_folders(self.before.reading.entries)
        done = Erasing(texts, wanted, is_host, folders, self.format)
        self.renamed = dict(done.renamed)
        for name, file in files.items():
            to = done.renamed.get(name, name)
            if name not in done.texts or to != name:
                self.workspace.remove(name)
            if name in done.texts and (to != name or done.texts[name] != file.text):
                stage = Stage.INDEX if is_host(name) else Stage.FILE
                self.workspace.write(to, file.bytes_of(done.texts[name]), stage)
        return done

    def keep_renamed_files_as_private(self) -> None:
        """A new name must not show a file to git, or to other users, who did not see it before."""
        machine, changes = self._destination.machine, self._destination.changes
        for old, new in self.renamed.items():
            if change := changes.get(self.workspace.real(new)):
                changes[change.path] = change._replace(mode=self.before.source.mode(old))
                was, now = Path(self.workspace.real(old)), Path(change.path)
                is_exposed = machine.git.would_commit(now) and not machine.git.would_commit(was)
                if is_exposed and not privacy.keep_from_git(machine, [now], changes):
                    raise TargetError(f"{was}: git would pick it up once renamed. Rename it first.")

    def load_ledgers(self, signer: Signer) -> None:
        source, reading = self.before.source, self.before.reading
        for place in reading.ledger_places(source):
            ledger = open_ledger(
                source,
                [place],
                reading.embedded_ledger,
                reading.entries,
                signer,
                by_project=self.format.projects != "one",
            )
            # Saving a damaged ledger would lose lines, and only a conversion migrates an old one.
            if not (ledger.faults or ledger.is_old):
                self._records[place] = ledger.records

    def compare(self, wanted: Wanted, signer: Signer, rebasing: Rebasing) -> None:
        """Read the store as it will be, and tell `rebasing` what has become of each entry."""
        before = self.before.reading
        fresh = Workspace(self._destination.path, self._destination.changes)
        self.after = self._read_again(self.before.source.but(tree=fresh, prefix=""))
        after = self.after.reading.entries
        records = [record for records in self._records.values() for record in records]
        presents = link(records, before.entries, before.outside, signer)
        self.outcomes = list(erasure.outcomes(presents, after, wanted, signer))
        provenances = {id(a): b.provenance for a, b in zip(after, self.after.entries, strict=True)}
        for old, new in self.outcomes:
            if new:
                fields = wanted.fields_without(old.hidden_fields, old.as_read.text, new.text)
                full = self.before.entries[old.position]
                new = new.but(**fields, provenance=provenances[id(new)])
                # These come from the store's place, and not from its text.
                new = new.but(scope=full.scope, project=full.project, personal=full.personal)
                if new.text == old.as_read.text and full.provenance and new.provenance:
                    carried = full.provenance.carried_version
                    new = new.but(provenance=new.provenance._replace(carried_version=carried))
                rebasing.note(full, new, is_copy=bool(old.records))

    def save_ledgers(self, signer: Signer, rebasing: Rebasing) -> None:
        of_record = {record: one for one in self.outcomes for record in one.old.records}
        for place, records in self._records.items():
            new = {old: rebasing.record(old, of_record.get(old)) for old in records}
            kept = [record for record in new.values() if record]
            changed = {
                old.source_id for old, now in new.items() if not (now and now.is_spelled_as(old))
            }
            if self.before.reading.embedded_ledger is not None:
                self._embed(kept, signer)
            elif changed:
                ledger_files.save(
                    self.workspace, place, kept, sorted(changed), signer.key_id, is_public=False
                )

    def _embed(self, records: Sequence[Record], signer: Signer) -> None:
        name = self.before.source.only_file()
        if records and self.workspace.real(name) in self._destination.changes:
            presents = link(records, self.after.reading.entries, (), signer)
            placed = [one.main_record for one in presents]
            others = set(records).difference(placed)
            self._target().render(Edit(ledger=embedded.dump(placed, [*others], signer.key_id)))


def erase(stores: Sequence[StoreErasure], wanted: Wanted, signer: Signer) -> None:
    """Plan every store. Several may share a file, so each step is taken for all before the next."""
    rebasing = Rebasing(wanted, signer)
    for store in stores:
        store.load_ledgers(signer)
    for store in stores:
        store.erase_files(wanted)
    for store in stores:
        store.compare(wanted, signer, rebasing)
    for store in stores:
        store.save_ledgers(signer, rebasing)
