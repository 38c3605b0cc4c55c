"""Every tool loads for OpenAI's strict mode, Anthropic and Google, as it is and as converted."""

import json
import re

import pytest

from fs_review.catalog import Catalog
from fs_review.core.tools import Tool, closed_object

# What the three providers' rules for tool schemas have in common.
KEYWORDS = {"type", "description", "enum", "items", "properties", "required"}
TYPES = {"string", "number", "integer", "boolean", "array", "object"}
OPTIONAL = Tool(
    "optional",
    "Each way to be absent or bounded.",
    closed_object(
        "note",
        "lines",
        note={"type": "string", "maxLength": 9, "description": "A note"},
        lines={"type": "array", "items": closed_object(id={"type": ["string", "null"]})},
    ),
)


@pytest.fixture(scope="module")
def tools():
    """Those of each environment's first level, and of its first slow one, which has more."""
    catalog, found = Catalog(), [OPTIONAL]
    for name, environment in catalog.environments.items():
        found += [environment.submit_tool, *catalog.task(name, "test-1", 0).tools]
        if found[-1].name == environment.submit_tool.name:
            slow = next(split for split in catalog.splits(name) if split.slow)
            found += catalog.task(name, slow.name, 0).tools
    return found


def nodes(schema, depth=1):
    yield schema, depth
    parts = [schema["items"]] if "items" in schema else schema.get("properties", {}).values()
    for part in parts:
        yield from nodes(part, depth + 1)


def converted(tools, provider):
    from openreward.api.environments.client import convert_tool_response

    fields = ("name", "description", "input_schema")
    listed = [{field: getattr(tool, field) for field in fields} for tool in tools]
    return convert_tool_response({"tools": listed}, provider)


def test_every_tool_keeps_the_published_rules(tools):
    for tool in tools:
        assert re.fullmatch(r"[a-z_]{1,64}", tool.name) and 0 < len(tool.description) <= 1024
        assert tool.input_schema["type"] == "object"
        for node, depth in nodes(tool.input_schema):
            assert depth <= 10 and node["type"] in TYPES
            assert set(node) <= KEYWORDS | {"additionalProperties"}
            assert ("items" in node) == (node["type"] == "array")
            assert all(isinstance(choice, str) and choice for choice in node.get("enum", []))
            if node["type"] == "object":
                assert node["additionalProperties"] is False
                assert node["required"] == list(node["properties"])
                # The OpenReward client drops properties of these names.
                assert not {"title", "default", "example", "examples"} & set(node["required"])


def test_what_a_schema_cannot_say_is_said_in_words():
    fields = OPTIONAL.input_schema["properties"]
    assert fields["note"]["description"] == 'A note. At most 9 characters. Send "" for none.'
    assert fields["lines"]["description"] == "Send [] for none."
    assert OPTIONAL.validate({"note": "", "lines": [{"id": ""}]}) == {"lines": [{"id": None}]}


@pytest.mark.integration
def test_every_tool_loads_in_the_providers_own_types(tools):
    import anthropic
    from google.genai import types
    from openai.types.responses import FunctionTool
    from pydantic import TypeAdapter

    declared = types.Tool(function_declarations=converted(tools, "google")).function_declarations
    for tool, declaration in zip(tools, declared, strict=True):
        loaded = declaration.parameters.model_dump(mode="json", exclude_none=True)
        kinds = [node["type"].upper() for node, _ in nodes(tool.input_schema)]
        assert [node["type"] for node, _ in nodes(loaded)] == kinds
    for tool, listed in zip(tools, converted(tools, "anthropic"), strict=True):
        TypeAdapter(anthropic.types.ToolParam).validate_python(listed)
        # Its rewriting for strict mode finds no keyword to move into a description.
        assert "\\n\\n{" not in json.dumps(anthropic.transform_schema(tool.input_schema))
    for listed in converted(tools, "openai"):
        FunctionTool.model_validate(listed | {"strict": True})


@pytest.mark.integration
def test_openais_own_rewriting_for_strict_mode_changes_nothing(tools):
    from agents.strict_schema import ensure_strict_json_schema

    for tool, listed in zip(tools, converted(tools, "openai"), strict=True):
        assert ensure_strict_json_schema(tool.input_schema) == tool.input_schema
        # The client's conversion strips `additionalProperties`, and loses nothing else.
        assert ensure_strict_json_schema(listed["parameters"]) == tool.input_schema
