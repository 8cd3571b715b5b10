"""Google's Gemini API."""

import json

from . import STREAM, as_json, readable

PATHS = (":generateContent", ":streamGenerateContent")


def reply(path, body, call, turn):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "ok"}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    answer = {"candidates": [candidate], "usageMetadata": {"totalTokenCount": 2}}
    if path.endswith(":generateContent"):
        return as_json(answer)
    return STREAM, f"data: {json.dumps(answer)}\n\n"


def sections(body):
    system = {**body.get("systemInstruction", {}), "role": "system"}
    for content in [system, *body["contents"]]:
        for part in content.get("parts", []):
            # A tool's output is given as plain text, so that a file's lines can be found in it.
            output = part.get("functionResponse", {}).get("response", {}).get("output")
            yield content["role"], output if isinstance(output, str) else readable(part)
