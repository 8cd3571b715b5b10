"""`check --fix` for a merge in git that has left conflicts in blocks and their side files."""

import posixpath
from collections.abc import Collection, Iterable
from pathlib import Path

from memport.contract import Machine, Reader, SourceError, Stage, Workspace
from memport.layouts.block import markers, three_way
from memport.layouts.block.marked import MarkedBlock, Style
from memport.layouts.folder import topic_files
from memport.text import frontmatter, git_markers, links, markdown, names


class GitConflicts:
    """The conflicts of one project. What cannot be settled safely is left as it is."""

    def __init__(self, workspace: Workspace, style: Style, machine: Machine) -> None:
        self.workspace, self.source = workspace, workspace.source
        self.style, self.git = style, machine.git

    def settle(self, hosts: Collection[str], side_folders: Iterable[str]) -> None:
        reader = Reader(self.source)
        side_files = [
            name for folder in side_folders for name in reader.names(folder) if name.endswith(".md")
        ]
        for name in hosts:
            self._settle_block(name)
        lists = [name for name in side_files if self._settle_list(name)]
        for name in side_files:
            self._separate_namesakes(name, [*hosts, *lists])

    def _stages(self, name: str) -> tuple[str | None, str, str] | None:
        """Return the base if any, ours and theirs, for a file that git still has in conflict."""
        text = self.source.text(name)
        if not any(git_markers.hunks(text)):
            return None
        base, ours, theirs = self.git.stages(Path(self.workspace.real(name)))
        if ours is None or theirs is None:
            return None
        before = None if base is None else self.source.decode(base)
        sides = self.source.decode(ours), self.source.decode(theirs)
        if _is_edited_since(text, before or "", *sides):
            return before, git_markers.side(text, ours=True), git_markers.side(text, ours=False)
        return before, *sides

    def _settle_block(self, name: str) -> None:
        stages = self._stages(name)
        if stages is None:
            return
        text = self.source.text(name)
        try:
            blocks = [self._block_of(name, version or "") for version in stages]
        except SourceError:
            return
        span = markers.conflicted_span(text)
        if span and len({self._around(name, text, span, ours) for ours in (True, False)}) == 1:
            before, after = self._around(name, text, span, True)
            self.workspace.draft(name).replace(*span, before + three_way.merged(*blocks) + after)
            self.workspace.save_drafts()

    def _around(self, name: str, text: str, span: tuple[int, int], ours: bool) -> tuple[str, str]:
        """Return what one side has before and after its block, within the lines in conflict."""
        in_conflict = "\n".join(text.split("\n")[span[0] : span[1]])
        lines = [f"{line}\n" for line in git_markers.side(in_conflict, ours=ours).split("\n")]
        start, end = markers.marker_lines(lines) or (len(lines), len(lines))
        return "".join(lines[:start]), "".join(lines[end:])

    def _block_of(self, name: str, text: str) -> MarkedBlock:
        block = MarkedBlock(self.style, name)
        _, body, body_line = frontmatter.split(text)
        found = markdown.blocks(body, body_line)
        if positions := markers.find(self.source, name, text, found):
            block.read(text.split("\n"), found[positions[0] : positions[1] + 1], lambda _: True)
        return block

    def _settle_list(self, name: str) -> bool:
        """Merge a sub-index, or a group of facts that both sides had. Return if it is an index."""
        stages = self._stages(name)
        own = frontmatter.split(stages[1] if stages else self.source.text(name))
        role = topic_files.fields_of(own).get("memport")
        is_shared_group = role == topic_files.GROUP and stages and stages[0] is not None
        if stages and (role == topic_files.INDEX or is_shared_group):
            bodies = (frontmatter.split(version or "").body for version in stages)
            header = stages[1].removesuffix(own.body)
            self.workspace.write(name, f"{header}\n{three_way.merged_lines(*bodies)}".encode())
        return role == topic_files.INDEX

    def _separate_namesakes(self, name: str, indexes: Iterable[str]) -> None:
        """If both sides have added a file of one name, give the other side's a new name."""
        stages = self._stages(name)
        if stages is None or stages[0] is not None:
            return
        pointers = [
            (index, number, line)
            for index in indexes
            for number, line in enumerate(self.source.text(index).split("\n"))
            if any(
                posixpath.basename(target) == posixpath.basename(name)
                for target in links.targets(line)
            )
            if line.startswith(("- [", "* ["))
        ]
        if not pointers:
            return
        folder = posixpath.dirname(name) + "/"
        taken = names.Names(folder + child for child in self.source.children(folder))
        other = taken.take(name.removesuffix(".md"))
        self.workspace.write(name, stages[1].encode())
        self.workspace.write(other, stages[2].encode())
        # Their pointer comes last. If the two were alike, only one is left, and it is copied.
        index, number, line = pointers[-1]
        target = links.targets(line)[0]
        new_target = target.removesuffix(posixpath.basename(name)) + posixpath.basename(other)
        repointed = line.replace(f"({target})", f"({new_target})")
        repointed = repointed.replace(f"<{target}>", f"<{new_target}>")
        lines = f"{repointed}\n" if len(pointers) > 1 else f"{line}\n{repointed}\n"
        self.workspace.draft(index, Stage.INDEX).replace(number, number + 1, lines)
        self.workspace.save_drafts()


def _is_edited_since(text: str, base: str, ours: str, theirs: str) -> bool:
    """Whether a person has changed a file since git stopped, so that git's versions lack that."""
    now = {line for side in (True, False) for line in git_markers.side(text, ours=side).split("\n")}
    old, own, other = (set(version.split("\n")) for version in (base, ours, theirs))
    kept_by_both, added_by_either = own & other, (own | other) - old
    return not (kept_by_both | added_by_either <= now <= own | other)
