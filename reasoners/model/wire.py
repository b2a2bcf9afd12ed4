"""JSON and schemas as they go to a model, and what they cost."""

import json
import re
from typing import Any

from pydantic import BaseModel

from core.evidence import Json

# Fitted to OpenAI's o200k_base tokenizer by `python -m bench.relay_tokens`.
TOKENS_PER_HANGUL, TOKENS_PER_DIGIT, TOKENS_PER_OTHER = 0.78, 1.29, 0.22
_OBVIOUS = (("default", ""), ("default", False))


def dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def kinds_of_character(text: str) -> tuple[int, int, int]:
    wide, digits = len(re.findall(r"[^\x00-\x7f]", text)), len(re.findall(r"\d", text))
    return wide, digits, len(text) - wide - digits


def tokens(text: str) -> int:
    """An estimate, since no tokenizer is at hand without a download."""
    wide, digits, other = kinds_of_character(text)
    return round(wide * TOKENS_PER_HANGUL + digits * TOKENS_PER_DIGIT + other * TOKENS_PER_OTHER)


def compact(schema: Any) -> Any:
    """A JSON schema without its titles and its null choices, which only cost tokens."""
    if isinstance(schema, list):
        return [compact(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    choices = [choice for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
    if len(choices) == 1:
        schema = {**choices[0], **{key: item for key, item in schema.items() if key != "anyOf"}}
    return {
        key: compact(item)
        for key, item in schema.items()
        # A property may itself be named `title`; its value is then a schema.
        if item is not None and (key != "title" or isinstance(item, dict)) and (key, item) not in _OBVIOUS
    }


def strict(schema: Any) -> Any:
    """The schema as strict mode wants it: every property required, none added, and no defaults."""
    if isinstance(schema, list):
        return [strict(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {key: strict(item) for key, item in schema.items() if key != "default"}
    if "properties" in schema:
        closed |= {"required": list(schema["properties"]), "additionalProperties": False}
    return closed


def response_format(mode: str, schema: type[BaseModel]) -> Json:
    if mode != "json_schema":
        return {} if mode == "text" else {"response_format": {"type": mode}}
    shape = compact(schema.model_json_schema())
    # Strict mode has no place for an object of free keys, such as a tool's arguments.
    is_strict = '"additionalProperties":true' not in dumps(shape)
    described = {
        "name": schema.__name__,
        "schema": strict(shape) if is_strict else shape,
        "strict": is_strict,
    }
    return {"response_format": {"type": mode, "json_schema": described}}


def function(name: str, description: str, args: type[BaseModel]) -> Json:
    parameters = {k: v for k, v in compact(args.model_json_schema()).items() if k != "description"}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }
