"""The OpenAPI description as a page of the site, which needs no script and no network."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from issuecrawler.links import absolute

from .base import api

EXAMPLES = Path(__file__).with_name("examples")

Json = dict[str, Any]


def documentation(request: HttpRequest) -> HttpResponse:
    schema, groups = api.get_openapi_schema(), defaultdict(list)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            groups[operation["tags"][0]].append(_operation(method, path, operation))
    shapes = {name: _fields(shape) for name, shape in schema["components"]["schemas"].items()}
    named = {op[part] for ops in groups.values() for op in ops for part in ("sends", "answers")}
    named |= {field["shape"] for name in named & shapes.keys() for field in shapes[name]}
    context = {
        "groups": dict(groups),
        "shapes": {name: shapes[name] for name in sorted(named & shapes.keys())},
        "examples": {
            "Python": (EXAMPLES / "crawl.py").read_text(encoding="utf-8"),
            "curl": (EXAMPLES / "upload.sh").read_text(encoding="utf-8"),
        },
        "site": absolute(request, "/").rstrip("/"),
    }
    return render(request, "api/documentation.html", context)


def _operation(method: str, path: str, operation: Json) -> Json:
    status, response = next(iter(operation["responses"].items()))
    return {
        "method": method.upper(),
        "path": path,
        "words": operation["description"],
        "is_public": "security" not in operation,
        "parameters": [
            _field(one["name"], one["schema"], one["required"])
            for one in operation.get("parameters", ())
            if one["in"] == "query" or "description" in one or "enum" in one["schema"]
        ],
        "sends": _shape(_json(operation.get("requestBody", {}))),
        "status": status,
        "answers": _shape(_json(response)),
    }


def _json(body: Json) -> Json:
    return body.get("content", {}).get("application/json", {}).get("schema", {})


def _fields(shape: Json) -> list[Json]:
    required = shape.get("required", ())
    return [
        _field(name, one, name in required) for name, one in shape.get("properties", {}).items()
    ]


def _field(name: str, schema: Json, is_required: bool) -> Json:
    default = schema.get("default")
    return {
        "name": name,
        "type": _type(schema),
        "shape": _shape(schema.get("items", schema)),
        "words": schema.get("description", ""),
        "is_optional": not is_required,
        "default": "" if default in (None, "", [], {}) else str(default).lower(),
    }


def _shape(schema: Json) -> str:
    return schema.get("$ref", "").rpartition("/")[2]


def _type(schema: Json) -> str:
    if "anyOf" in schema or "enum" in schema:
        return " or ".join(schema.get("enum") or map(_type, schema["anyOf"]))
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    return _shape(schema) or schema.get("format") or schema.get("type", "")
