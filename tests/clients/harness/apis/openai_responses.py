"""OpenAI's Responses API. This mock makes no tool calls."""

from . import as_events, readable

PATHS = ("/responses",)


def reply(path, body, call, turn):
    if call:
        raise NotImplementedError("The mock of the Responses API makes no tool calls.")
    content = [{"type": "output_text", "text": "ok"}]
    item = {"type": "message", "id": f"m{turn}", "role": "assistant", "content": content}
    return as_events(
        {"type": "response.created", "response": {"id": f"r{turn}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{turn}"}},
    )


def sections(body):
    if body.get("instructions"):
        yield "instructions", body["instructions"]
    for item in body["input"]:
        if item.get("type") == "message":
            for part in item["content"]:
                yield item["role"], readable(part)
        else:
            yield item.get("type", "item"), readable(item)
