"""A plan, which is also the report of what was done."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import orjson

from memport.contract.format import Output
from memport.contract.workspace import Change
from memport.model import Entry, Notice, Origin, Outcome
from memport.patterns import pattern
from memport.secrets import mask

_JSON_STRING = pattern(r'"(?:[^"\\\n]++|\\.)*+"')


class Result(NamedTuple):
    entry: Entry  # As the source had it, secrets and all.
    outcome: Outcome
    reason: str | None = None


class Plan(NamedTuple):
    """What would happen to each entry and each file. Nothing is written until `apply`."""

    title: str
    results: Sequence[Result] = ()
    changes: Sequence[Change] = ()
    notices: Sequence[Notice] = ()
    outputs: Sequence[Output] = ()  # For standard output.
    is_live: bool = False  # It writes to an assistant's own store, which no `dest` named.
    generation: str = ""
    again: Callable[[], "Plan"] | None = None

    def __repr__(self) -> str:
        return f"<Plan {self.title!r}: {dict(self.counts)}, {len(self.changes)} files>"

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(map(itemgetter(1), self.results))

    @property
    def succeeds(self) -> bool:
        """Whether any entry of the source ends up in the target."""
        return any(result.outcome not in ("held", "pruned") for result in self.results)

    def as_json(self) -> dict[str, Any]:
        """The report, as `schemas/report.schema.json` describes it. It holds no secret."""
        report: dict[str, Any] = {
            "entries": [
                {
                    "id": entry.id,
                    "origin": _origin(entry.origin),
                    "outcome": outcome,
                    "reason": reason and mask(reason),
                }
                for entry, outcome, reason in self.results
            ],
            "files": [
                {"path": mask(change.path), "action": change.action} for change in self.changes
            ],
            "notices": [notice.masked()._asdict() for notice in self.notices],
        }
        if self.outputs:
            report["outputs"] = [
                {"text": masked_file(output.text), "advice": output.advice}
                for output in self.outputs
            ]
        return report


def _origin(origin: Origin) -> dict[str, Any]:
    return {"format": origin.format, "file": origin.file and mask(origin.file), "line": origin.line}


def masked_file(text: str) -> str:
    """In JSON, each string is masked as the text that it stands for."""
    if text.lstrip().startswith("{"):
        text = _JSON_STRING.sub(_masked_string, text)
    return mask(text)


def _masked_string(match: re.Match[str]) -> str:
    if "\\" not in match[0]:
        return f'"{mask(match[0][1:-1])}"'
    try:
        return orjson.dumps(mask(orjson.loads(match[0]))).decode()
    except orjson.JSONDecodeError:
        return match[0]
