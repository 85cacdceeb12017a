"""What there is to reword in a tool list and in a domain file, and where the results go."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, MutableMapping, MutableSequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from orgos_env.core.english import small
from orgos_env.toollist.drafts import RequestDraft, request_drafts
from tool_envs.records import read_text
from tool_envs.tools.domains import env_classes
from tool_envs.tools.lists import list_path, read_tool_list, side_path

_REQUEST = """Rewrite this message to an assistant as a real person would type it, in other words.
Ask for exactly the same thing. Add nothing, leave nothing out, and keep these exactly as they are: {keep}
Reply with the new message alone.

{text}"""
_TEMPLATE = """Rewrite this wording of a request in other words, as a real person would put it.
Keep its meaning and its grammatical form. Keep these exactly as they are, once each: {keep}
Reply with the new wording alone.

{text}"""
_LISTS = ("says", "staff", "customer", "sweep")
_MARKS = re.compile(r"\{[^{}]*\}|[|{}\[\]]|\d+")
_NOT_AN_ORDER = re.compile(r"(?i)(?:please|can|could|would|will|kindly|I|we)\b")


class Rewrite(NamedTuple):
    """A question for the model. `keep` adds its reply to the document, and says whether that was fit to be."""

    prompt: str
    keep: Callable[[str], bool]


class Rewrites(NamedTuple):
    path: Path
    document: tomlkit.TOMLDocument
    rewrites: list[Rewrite]


def of_tool_list(source: str, count: int, seed: int) -> Rewrites:
    tools, path = read_tool_list(source).tools, side_path(list_path(source))
    document = tomlkit.parse(read_text(path) if path.exists() else "")
    drafts = (draft for tool in tools for draft in request_drafts(tool, count, seed))
    rewrites = [
        Rewrite(
            _prompt(_REQUEST, each.text, [*each.values.values(), *each.choices]),
            partial(_keep_request, document, each),
        )
        for each in drafts
    ]
    return Rewrites(path, document, rewrites)


def _prompt(form: str, text: str, keep: list[str]) -> str:
    return form.format(text=text, keep="; ".join(keep) or "(nothing)")


def _keep_request(document: Any, draft: RequestDraft, reply: str) -> bool:
    wording = draft.wording(reply)
    if not wording or wording == draft.wording(draft.text):
        return False
    notes = document.setdefault("tools", tomlkit.table(True)).setdefault(draft.tool.name, {})
    wordings = notes.setdefault("wordings", tomlkit.array().multiline(True))
    entry: Any = wording.model_dump() if wording.given else wording.say
    if entry in wordings.unwrap():
        return False
    wordings.append(wording.model_dump() if isinstance(wordings, tomlkit.items.AoT) else entry)
    return True


def of_domain(path: Path, count: int) -> Rewrites:
    env_classes(path)
    document = tomlkit.parse(read_text(path))
    rewrites = []
    for wordings in _wording_lists([document.get("verbs"), document.get("lookups")]):
        # Words in brackets are those that a request may drop. A new wording has them for good.
        texts = [re.sub(r"[\[\]]", "", each) for each in wordings]
        for text in (texts[at % len(texts)] for at in range(count)):
            prompt = _prompt(_TEMPLATE, text, _MARKS.findall(text))
            rewrites.append(Rewrite(prompt, partial(_keep_template, document, wordings, text)))
    return Rewrites(path, document, rewrites)


def _wording_lists(node: object) -> Iterator[MutableSequence[str]]:
    if isinstance(node, MutableMapping):
        for key, each in node.items():
            is_wordings = key in _LISTS and isinstance(each, list) and each and isinstance(each[0], str)
            yield from [each] if is_wordings else _wording_lists(each)
    elif isinstance(node, list):
        for each in node:
            yield from _wording_lists(each)


def _keep_template(document: Any, wordings: MutableSequence[str], text: str, reply: str) -> bool:
    from orgos_env.domains.files.building import build_domain
    from orgos_env.domains.files.reading import parse

    is_fragment = text[:1].islower() and text[-1] not in ".?!"
    reply = small(reply).rstrip(".") if is_fragment else reply
    is_misshapen = is_fragment and (
        reply.endswith("?") or (_NOT_AN_ORDER.match(reply) and not _NOT_AN_ORDER.match(text))
    )
    if (
        is_misshapen
        or reply in (text, *wordings)
        or Counter(_MARKS.findall(reply)) != Counter(_MARKS.findall(text))
    ):
        return False
    # The last stays the last, since the `transfer` split keeps it to itself.
    at = max(len(wordings) - 1, 1)
    wordings.insert(at, reply)
    try:
        build_domain(parse(tomlkit.dumps(document)), 1)
    except ValueError:
        del wordings[at]
        return False
    return True
