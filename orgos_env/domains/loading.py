"""From a name or a file to an environment class."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from orgos_env.core import Draw
from orgos_env.core.result import echo
from orgos_env.domains.env import DomainEnv
from orgos_env.domains.errors import DomainError
from orgos_env.domains.files.building import build_domain
from orgos_env.domains.files.reading import parse, read_text
from orgos_env.domains.files.records import RecordTexts, record_texts, with_records
from orgos_env.domains.files.widening import widened
from orgos_env.domains.library import built_in, list_domains
from orgos_env.domains.model.domain import Domain
from orgos_env.domains.model.style import STYLE_LIMIT
from orgos_env.domains.splitting import split, withholding

_VARIANT = re.compile(r"([\w-]+)(?:\.style(\d{1,2}))?(?:\.tools(\d{1,3})\.part(\d{1,3}))?(\.chat)?", re.ASCII)
_parsed = cache(parse)


class _Source(NamedTuple):
    """All that a domain is made from. A class pickles as this, so another process needs none of the files."""

    text: str
    records: RecordTexts


class _Variant(NamedTuple):
    domain: str | os.PathLike[str]
    style: int
    chat: bool
    max_tools: int | None = None
    part: int = 1


def domain_env(domain: str | os.PathLike[str], *, style: int = 1, chat: bool = False) -> type[DomainEnv]:
    """The environment class of a domain. The same file always gives the same class.

    Args:
        domain: A built-in name, or the path of a `.toml` file.
        style: 1 is the file's own. Each of 2 to 6 is another simulator, whose API looks different.
        chat: Its conversations, which are named as "hotel.chat" is, in place of its tickets.

    Raises:
        DomainError: There is no such domain, or its file has a mistake.
    """
    named = _variant(domain, style, chat)
    parts = _classes(named.domain, named.style, named.max_tools, named.chat)
    if not 0 < named.part <= len(parts):
        raise DomainError(f"{named.domain} has no part {named.part} at that number of tools.")
    return parts[named.part - 1]


def split_domain(
    domain: str | os.PathLike[str], max_tools: int, *, style: int = 1, chat: bool = False
) -> tuple[type[DomainEnv], ...]:
    """A domain as simulators with at most `max_tools` tools of their own. If it has no more, it stays whole."""
    named = _variant(domain, style, chat)
    if named.max_tools is not None:
        raise DomainError(f"{domain} is a part already. Name its domain, {named.domain}, or drop max_tools.")
    return _classes(named.domain, named.style, max_tools, named.chat)


def make(
    domain: str | os.PathLike[str] | None = None, style: int = 1, chat: bool = False, **options: Any
) -> DomainEnv:
    """Gymnasium's entry point."""
    if domain is None:
        raise DomainError('Name a domain, as in gym.make("orgos_env/Domain-v0", domain="hotel").')
    return domain_env(domain, style=style, chat=chat)(**options)


make.metadata = DomainEnv.metadata  # type: ignore[attr-defined]


def _variant(domain: str | os.PathLike[str], style: int, chat: bool) -> _Variant:
    """What a name such as "hotel.style2.tools6.part1.chat" says. The arguments stand for what it leaves out."""
    if not (isinstance(domain, str) and (named := _VARIANT.fullmatch(domain)) and any(named.groups()[1:])):
        return _Variant(domain, style, chat)
    max_tools = int(named[3]) if named[3] else None
    return _Variant(named[1], int(named[2] or style), chat or bool(named[5]), max_tools, int(named[4] or 1))


def _classes(
    domain: str | os.PathLike[str], style: int, max_tools: Any, chat: bool
) -> tuple[type[DomainEnv], ...]:
    if type(style) is not int or not 1 <= style <= STYLE_LIMIT:
        raise DomainError(f"The style must be a whole number from 1 to {STYLE_LIMIT}, not {style!r}.")
    if max_tools is not None and (type(max_tools) is not int or max_tools < 1):
        raise DomainError(f"max_tools must be a whole number from 1 up, not {max_tools!r}.")
    is_name = (
        isinstance(domain, str) and not domain.lower().endswith(".toml") and not re.search(r"[/\\]", domain)
    )
    path = built_in(str(domain)) if is_name else Path(domain).expanduser()
    try:
        text = read_text(path)
        source = _Source(text, record_texts(_parsed(text), path.parent))
        parts = _parts(source, style, max_tools, chat)
        limit = None if parts == _parts(source, style, None, chat) else max_tools
        return tuple(_class(source, style, limit, at, chat) for at in range(len(parts)))
    except DomainError as error:
        raise DomainError(f"{echo(path.name)}: {error}") from None


@cache
def _parts(source: _Source, style: int, max_tools: int | None, chat: bool) -> list[Domain]:
    if max_tools:
        return split(_parts(source, style, None, chat)[0], max_tools)
    spec = _parsed(source.text)
    domain = build_domain(widened(spec) if chat and _is_built_in(spec.name, source.text) else spec, style)
    return [with_records(domain, spec, source.records) if source.records else domain]


def _is_built_in(name: str, text: str) -> bool:
    """A user's own domain keeps its tools as they are, since those are what is to be learned."""
    return name in list_domains() and text == read_text(built_in(name))


@cache
def _class(source: _Source, style: int, max_tools: int | None, at: int, chat: bool) -> type[DomainEnv]:
    domain = _parts(source, style, max_tools, chat)[at]
    if chat and not max_tools and _is_built_in(domain.name, source.text):
        domain = withholding(domain, Draw("withheld", domain.name, style))
    name = domain.name + f".style{style}" * (style > 1) + f".tools{max_tools}.part{at + 1}" * bool(max_tools)
    name += ".chat" * chat
    members = {
        "__doc__": f"You work at {domain.about}.",
        "__module__": __name__,
        "name": name,
        "chat": chat,
        "_domain": domain,
        "_remake": (_class, (source, style, max_tools, at, chat)),
    }
    title = "".join(word.capitalize() for word in re.split(r"[-_.]", name))
    return type(DomainEnv)(f"{title}Env", (DomainEnv,), members)  # type: ignore[no-any-return,misc]
