"""The settings that every request carries."""

import json
from collections.abc import Mapping
from typing import Any

from tool_envs.errors import UsageError
from tool_envs.evaluation.policy import check_temperature

REPLY_LIMITS = ("max_tokens", "max_completion_tokens")
_OURS = ("model", "messages", "tools", "stream")


def checked_options(**options: Any) -> dict[str, Any]:
    """The options as `settings.json` gives them back, so that `--resume` finds them equal."""
    if options["temperature"] is not None:
        check_temperature(options["temperature"])
    if options["top_p"] is not None and not 0 < options["top_p"] <= 1:
        raise UsageError(f"top_p must be above 0 and at most 1, not {options['top_p']}.")
    for name in ("chat_template_kwargs", "extra_body"):
        if options[name] is not None:
            options[name] = _json_object(name, options[name]) or None
    if taken := [key for key in _OURS if key in (options["extra_body"] or ())]:
        raise UsageError(f"extra_body cannot set {taken[0]}, which the evaluation sets itself.")
    always = ("temperature", "max_new_tokens")
    return {name: value for name, value in options.items() if value is not None or name in always}


def _json_object(name: str, given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise UsageError(f"{name} must be a dict, not {type(given).__name__}.")
    try:
        return dict(json.loads(json.dumps(dict(given), allow_nan=False, ensure_ascii=False).encode()))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"{name} must hold only JSON data: {error}.") from None


def request_body(model: str, options: Mapping[str, Any], host: str) -> dict[str, Any]:
    body = {"model": model, **options}
    # OpenAI's newer models refuse the old name, and many other servers know only that.
    body[REPLY_LIMITS[host == "api.openai.com"]] = body.pop("max_new_tokens")
    body |= body.pop("extra_body", {})
    return {key: value for key, value in body.items() if value is not None}
