"""There is one module for each wire API, and each defines three names.

`PATHS` holds the endings of the paths at which the model answers.
`reply(path, body, call, turn)` returns a content type and a text. The reply asks for the tool
call, given as (name, input), or says "ok" if there is none.
`sections(body)` yields (role, text) for each part of a request that the model reads.
"""

import json

STREAM = "text/event-stream"


def as_json(value):
    return "application/json", json.dumps(value)


def as_events(*events):
    """Return server-sent events, each named after its type."""
    return STREAM, "".join(f"event: {one['type']}\ndata: {json.dumps(one)}\n\n" for one in events)


def readable(part):
    """Return a part's text, or its JSON if it has none."""
    return part["text"] if "text" in part else json.dumps(part, ensure_ascii=False)
