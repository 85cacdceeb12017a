"""The operations of an OpenAPI 3 document, as tools."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from orgos_env.core.result import echo
from orgos_env.core.schemas.forms import Schema, forms, members
from orgos_env.core.schemas.refs import References, SchemaError
from orgos_env.core.schemas.validating import validator_of
from orgos_env.toollist.reading.entries import LeftOut, ListedTool, ToolListError

_METHODS = ("get", "put", "post", "delete", "patch")
_PLACES = ("path", "query", "header", "cookie")
_CLIENTS_HEADERS = ("accept", "content-type", "authorization")
_BODY_TYPES = ("json", "x-www-form-urlencoded", "form-data")
_LONGEST_NAME = 64


def is_openapi(document: object) -> bool:
    return isinstance(document, dict) and ("openapi" in document or "swagger" in document)


def operations(document: Mapping[str, Any]) -> Iterator[ListedTool | LeftOut]:
    """A tool's arguments are the parameters of the path and the query, and the members of the body."""
    if not str(document.get("openapi")).startswith("3"):
        raise ToolListError("Only OpenAPI 3 is read. Convert the document to it first.")
    if not isinstance(document.get("paths"), dict):
        raise ToolListError("The OpenAPI document has no paths.")
    references = References(document)
    for path, item in document["paths"].items():
        try:
            item = {} if path.startswith("x-") else _object(references, item, "The path")
        except SchemaError as error:
            yield LeftOut(path, str(error))
            continue
        for key in item:
            if key not in _METHODS and key.lower() in _METHODS:
                yield LeftOut(f"{key} {path}", "OpenAPI writes a method in lower case.")
        for method in filter(item.__contains__, _METHODS):
            name = _name(method, path, item[method])
            try:
                yield _tool(references, name, method, item)
            except SchemaError as error:
                yield LeftOut(name, str(error))


def _object(references: References, node: object, what: str) -> dict[str, Any]:
    found, _ = references.followed(node)
    if not isinstance(found, dict):
        raise SchemaError(f"{what} is not an object.")
    return found


def _name(method: str, path: str, operation: object) -> str:
    given = operation.get("operationId") if isinstance(operation, dict) else None
    words = str(given or f"{method} {path.replace('{', 'by ')}")
    return re.sub(r"[^\w.-]+", "_", words).strip("_")[: None if given else _LONGEST_NAME]


def _tool(references: References, name: str, method: str, item: Mapping[str, Any]) -> ListedTool:
    operation = _object(references, item[method], "The operation")
    properties: Schema = {}
    required: list[str] = []
    for key, schema, is_required in (
        *_parameters(references, item, operation),
        *_body(references, operation),
    ):
        if key not in properties:  # A body often repeats the id in the path.
            properties[key] = schema
            required += [key] * is_required
    parameters = {"type": "object", "properties": properties} | ({"required": required} if required else {})
    texts = dict.fromkeys(str(operation.get(key) or "").strip() for key in ("summary", "description"))
    function = {"name": name, "description": "\n\n".join(filter(None, texts)), "parameters": parameters}
    reads = {"get": True, "post": None}.get(method, False)
    return ListedTool({"type": "function", "function": function}, "", reads, _output(references, operation))


def _parameters(references: References, *holders: Mapping[str, Any]) -> Iterator[tuple[str, Any, bool]]:
    """The operation's own take the place of its path's. Headers count only if a caller must choose them."""
    lists = [holder.get("parameters") or [] for holder in holders]
    if not all(isinstance(each, list) for each in lists):
        raise SchemaError("Its parameters are not a list.")
    found = [_object(references, each, "A parameter") for listed in lists for each in listed]
    for (name, place), each in {(str(each.get("name")), str(each.get("in"))): each for each in found}.items():
        if place not in _PLACES:
            raise SchemaError(
                f"The parameter {echo(name)} is in {echo(place)}. Use one of: {', '.join(_PLACES)}."
            )
        if not isinstance(each.get("required", False), bool):
            raise SchemaError(f"For the parameter {echo(name)}, `required` is neither true nor false.")
        is_required = place == "path" or each.get("required") is True
        if place in ("path", "query") or (is_required and name.lower() not in _CLIENTS_HEADERS):
            schema = references.inlined(each.get("schema") or _content(each, _BODY_TYPES) or {})
            notes = {key: each[key] for key in ("description", "example", "deprecated") if key in each}
            yield name, schema | notes if isinstance(schema, dict) else schema, is_required


def _body(references: References, operation: Mapping[str, Any]) -> Iterator[tuple[str, Any, bool]]:
    body = _object(references, operation.get("requestBody") or {}, "The request body")
    schema = references.inlined(_content(body, _BODY_TYPES))
    if schema is None:
        if body.get("content"):
            raise SchemaError("Its body is neither JSON nor a form.")
        return
    validator_of(schema)
    alternatives = forms(schema)
    if len(alternatives) != 1 or not members(alternatives[0]):
        yield "body", schema, True
        return
    for name, member in members(alternatives[0]).items():
        if not (isinstance(member, dict) and member.get("readOnly")):
            yield name, member, name in alternatives[0].get("required", ())


def _content(holder: Mapping[str, Any], types: tuple[str, ...]) -> Any:
    """The schema of the first of these media types that it has."""
    content = holder["content"] if isinstance(holder.get("content"), dict) else {}
    found = (media for kind in types for name, media in content.items() if kind in name or name == "*/*")
    return next((media.get("schema", {}) for media in found if isinstance(media, dict)), None)


def _output(references: References, operation: Mapping[str, Any]) -> Any:
    """A result only has to look right, so one that cannot be read is made up from the tool's words."""
    try:
        responses = _object(references, operation.get("responses"), "")
        success: object = next((each for code, each in responses.items() if code.startswith("2")), {})
        return references.inlined(_content(_object(references, success, ""), ("json",)))
    except SchemaError:
        return None
