"""Each input in `replies/` gives exactly its labelled memories, with their kinds and dates."""

import re

import pytest

import memport
from memport.sources import NamedBytes
from tests.text.labelled import CASES, faults

every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


def read(case, **options):
    return memport.read(NamedBytes(case.text.encode(), case.name), allow_empty=True, **options)


@every_case
def test_reply(case):
    assert faults(case, read(case).entries) == []


@every_case
def test_spaces_at_the_ends_of_lines_change_nothing(case):
    spaced = case._replace(text=re.sub(r"\r?\n", r"  \g<0>", case.text))
    clean, found = (
        [(entry.topic, entry.kind, entry.saved, entry.text.split()) for entry in read(one).entries]
        for one in (case, spaced)
    )
    assert found == clean


@every_case
def test_every_skip_can_be_kept(case):
    memory = read(case)
    skips = [notice for notice in memory.notices if notice.skip_reason]
    kept = read(case, keep_skipped=True).entries
    assert {entry.text for entry in memory.entries} <= {entry.text for entry in kept}
    assert len(kept) >= len(memory.entries) + len(skips)
