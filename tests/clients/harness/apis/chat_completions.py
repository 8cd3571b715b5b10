"""OpenAI's Chat Completions API."""

import json

from . import STREAM, as_json, readable

PATHS = ("/chat/completions",)


def reply(path, body, call, turn):
    message = {"role": "assistant", "content": "ok"}
    if call:
        name, given = call
        function = {"name": name, "arguments": json.dumps(given)}
        used = {"index": 0, "id": f"call_{turn}", "type": "function", "function": function}
        message |= {"content": None, "tool_calls": [used]}
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    answer = {"id": f"c{turn}", "created": 0, "model": body["model"], "usage": usage}
    if body.get("stream"):
        answer |= {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
        return STREAM, f"data: {json.dumps(answer)}\n\ndata: [DONE]\n\n"
    answer |= {"object": "chat.completion", "choices": [choice | {"message": message}]}
    return as_json(answer)


def sections(body):
    for message in body["messages"]:
        content = message.get("content") or []
        for part in [{"text": content}] if isinstance(content, str) else content:
            yield message["role"], readable(part)
        for call in message.get("tool_calls") or []:
            yield message["role"], f"[tool call] {json.dumps(call['function'])}"
