"""The settings that every request carries."""

from collections.abc import Mapping
from typing import Any

from tool_envs.errors import UsageError
from tool_envs.evaluation.policy import as_stored, check_temperature

REPLY_LIMITS = ("max_tokens", "max_completion_tokens")
_OURS = ("model", "messages", "tools", "stream")


def checked_options(**options: Any) -> dict[str, Any]:
    """The options to store. Those that an earlier release lacked are left out unless they are set."""
    if options["temperature"] is not None:
        check_temperature(options["temperature"])
    if options["top_p"] is not None and not 0 < options["top_p"] <= 1:
        raise UsageError(f"top_p must be above 0 and at most 1, not {options['top_p']}.")
    for name in ("chat_template_kwargs", "extra_body"):
        if not isinstance(options[name], Mapping | None):
            raise UsageError(f"{name} must be a dict, not {type(options[name]).__name__}.")
        options[name] = dict(options[name] or {}) or None
    if taken := [key for key in _OURS if key in (options["extra_body"] or ())]:
        raise UsageError(f"extra_body cannot set {taken[0]}, which the evaluation sets itself.")
    always = ("temperature", "max_new_tokens")
    return as_stored({name: value for name, value in options.items() if value is not None or name in always})


def request_body(model: str, options: Mapping[str, Any], host: str) -> dict[str, Any]:
    body = {"model": model, **options}
    # OpenAI's newer models refuse the old name, and many other servers know only that.
    body[REPLY_LIMITS[host == "api.openai.com"]] = body.pop("max_new_tokens")
    body |= body.pop("extra_body", {})
    return {key: value for key, value in body.items() if value is not None}
