"""Inputs, generated from a seed. Every memory holds a marker, so that output can be counted."""

import json
import random
import zipfile
from collections.abc import Iterator
from pathlib import Path

WORDS = """the a of to and in for with on is uses prefers keeps never always before after tide gauge
harbour feed chart release branch review test database migration schema queue cache invoice recipe
garden bicycle weekly short plain metric local shared nightly manual draft key token pass report
customer build deploy staging config script folder import export handles checks because when""".split()  # noqa: SIM905
CJK = "潮位港湾観測記録報告毎週手順確認設定共有計画資料作成必要場合使用"
CATEGORIES = ("Instructions", "Identity", "Career", "Projects", "Preferences")
TYPES = ("user", "feedback", "project", "reference")


class Inputs:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.random = folder, random.Random(seed)

    def sentence(self, words: int = 12, *, cjk: bool = False) -> str:
        if cjk:
            return "".join(self.random.choices(CJK, k=words * 2)) + "。"
        return " ".join(self.random.choices(WORDS, k=words)).capitalize() + "."

    def fact(self, number: int, *, cjk: bool = False) -> str:
        # A longer marker could be a key, so only the largest inputs would get the full search.
        return f"{self.sentence(cjk=cjk)} Ref m{number % 10_000}."

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def paste(self, entries: int, *, cjk: bool = False) -> Path:
        lines = ["Here is everything I have stored about you.", "", "```"]
        for number in range(entries):
            if number % -(-entries // len(CATEGORIES)) == 0:
                lines += ["", f"## {CATEGORIES[number * len(CATEGORIES) // entries]}"]
            day = f"2026-{self.random.randint(1, 12):02}-{self.random.randint(1, 28):02}"
            lines.append(f"[{day if number % 5 else 'unknown'}] - {self.fact(number, cjk=cjk)}")
        lines += ["```", "", "That is the complete set.", ""]
        return self.write(f"paste-{entries}{'-cjk' * cjk}.txt", "\n".join(lines))

    def store(self, files: int, name: str | None = None) -> Path:
        """A Claude Code folder with topic files of about 450 bytes."""
        name, index = name or f"store-{files}", []
        for number in range(files):
            kind = TYPES[number % len(TYPES)]
            stem = f"{kind}_note_{number}"
            header = (
                f"name: note-{number}\ndescription: {self.sentence(8)}\nmetadata:\n  type: {kind}"
            )
            why, how = self.sentence(), self.sentence()
            body = f"{self.fact(number)} {self.sentence(20)}\n\n**Why:** {why}\n**How to apply:** {how}"
            self.write(f"{name}/{stem}.md", f"---\n{header}\n---\n\n{body}\n")
            index.append(f"- [Note {number}]({stem}.md) — {self.sentence(6)}\n")
        return self.write(f"{name}/MEMORY.md", "".join(index)).parent

    def claude_export(self, entries: int) -> Path:
        path = self.folder / f"claude-memory-{entries}.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as export:
            for start in range(0, entries, 25):
                numbers = range(start, min(start + 25, entries))
                facts = "".join(f"- [stated] {self.fact(number)}\n" for number in numbers)
                header = f"---\nname: topic-{start}\ndescription: {self.sentence(5)}\n---\n"
                export.writestr(f"claude-memory/topics/topic-{start}.md", header + facts)
        return path

    def history(self, megabytes: int, *, zipped: bool = False) -> tuple[Path, int]:
        """A ChatGPT history, and the number of memories written in it."""
        self._memories = 0
        path = (
            self.folder
            / f"history-{megabytes}"
            / ("export.zip" if zipped else "conversations.json")
        )
        path.parent.mkdir()
        if zipped:
            with (
                zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as export,
                export.open("conversations.json", "w", force_zip64=True) as file,
            ):
                file.writelines(self._chats(megabytes * 10**6))
        else:
            with path.open("wb") as file:
                file.writelines(self._chats(megabytes * 10**6))
        return path, self._memories

    def _chats(self, size: int) -> Iterator[bytes]:
        talk = [
            "\n\n".join(self.sentence(40) for _ in range(5)) + " 🌊" * (n % 9 == 0)
            for n in range(200)
        ]
        written = number = 0
        while written < size:
            said = [
                ("user" if turn % 2 else "assistant", "all", self.random.choice(talk))
                for turn in range(20)
            ]
            if number % 10 == 0:
                said += [("assistant", "bio", f"User notes: {self.fact(self._memories)}")]
                self._memories += 1
            mapping = {
                f"{number}-{turn}": _node(number, turn, *one) for turn, one in enumerate(said)
            }
            chat = {"title": self.sentence(3), "create_time": 1.7e9 + number, "mapping": mapping}
            chat |= {"current_node": f"{number}-{len(said) - 1}", "id": str(number)}
            data = (b"," if number else b"[") + json.dumps(chat).encode()
            written, number = written + len(data), number + 1
            yield data
        yield b"]"


def _node(chat: int, turn: int, role: str, recipient: str, text: str) -> dict[str, object]:
    message = {
        "id": f"{chat}-{turn}",
        "author": {"role": role, "name": None, "metadata": {}},
        "create_time": 1.7e9 + chat + turn / 100,
        "content": {"content_type": "text", "parts": [text]},
        "status": "finished_successfully",
        "weight": 1.0,
        "metadata": {},
        "recipient": recipient,
    }
    parent = f"{chat}-{turn - 1}" if turn else None
    return {
        "id": message["id"],
        "message": message,
        "parent": parent,
        "children": [f"{chat}-{turn + 1}"],
    }
