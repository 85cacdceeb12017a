"""A validator for a schema of any draft."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import Any, Literal

from jsonschema import Draft4Validator, Draft7Validator, Draft202012Validator, FormatChecker, ValidationError
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from jsonschema.validators import extend
from pydantic_core import SchemaError as PatternError
from pydantic_core import SchemaValidator, core_schema
from referencing import Registry

from orgos_env.core.result import echo
from orgos_env.core.schemas.refs import SchemaError

_DRAFTS = (Draft202012Validator, Draft7Validator, Draft4Validator)
_ENGINES: tuple[Literal["rust-regex", "python-re"], ...] = ("rust-regex", "python-re")
_LONGEST_MESSAGE = 300


def validator_of(schema: Any) -> Validator:
    """By the newest draft that the schema is valid in. `format` is a note, as the drafts have it."""
    problems = []
    for draft in _DRAFTS:
        validator, checker = _validators(draft)
        if (problem := best_match(checker.iter_errors(schema))) is None:
            return validator(schema, registry=Registry())
        problems.append(problem)
    raise SchemaError(f"It is not a valid JSON Schema. {explain(problems[0], 'The schema')}")


def explain(problem: ValidationError, whole: str) -> str:
    where = ".".join(map(str, problem.absolute_path))
    message = problem.message.replace(repr(problem.instance), echo(str(problem.instance)), 1)
    message = message if isinstance(problem.instance, str | list | dict) else problem.message
    return f"{echo(where) if where else whole}: {message[:_LONGEST_MESSAGE].rstrip('.')}."


@cache
def _validators(draft: Any) -> tuple[type[Validator], Validator]:
    """The class that validates values, and what checks a schema for it."""
    formats = FormatChecker(())
    formats.checks("regex")(lambda pattern: not isinstance(pattern, str) or _matcher(pattern) is not None)
    keywords = {name: partial(_or_null, draft.VALIDATORS[name]) for name in ("type", "enum")}
    validator: type[Validator] = extend(draft, keywords | {"pattern": _pattern})  # type: ignore[no-untyped-call]
    return validator, draft(draft.META_SCHEMA, format_checker=formats)


def _or_null(
    check: Any, validator: Validator, rule: object, value: object, schema: Any
) -> Iterator[ValidationError]:
    """OpenAPI 3.0 and transformers write `nullable`, which no draft has."""
    if value is not None or not schema.get("nullable"):
        yield from check(validator, rule, value, schema)


def _pattern(validator: Validator, pattern: str, value: object, schema: object) -> Iterator[ValidationError]:
    if isinstance(value, str) and (matcher := _matcher(pattern)) and not matcher.isinstance_python(value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


@lru_cache(maxsize=4096)
def _matcher(pattern: str) -> SchemaValidator | None:
    r"""Rust's engine knows `\p{L}` and takes linear time. Only Python's can look ahead."""
    for engine in _ENGINES:
        try:
            return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine=engine))
        except PatternError:
            continue
    return None
