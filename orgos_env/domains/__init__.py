"""Domains: a whole audited environment from one file."""

from orgos_env.domains.api.common import COMMON_TOOLS
from orgos_env.domains.difficulty import DIFFICULTIES, Difficulty
from orgos_env.domains.env import DomainEnv
from orgos_env.domains.errors import DomainError
from orgos_env.domains.library import json_schema, list_domains, starter
from orgos_env.domains.loading import domain_env, split_domain

__all__ = [
    "COMMON_TOOLS",
    "DIFFICULTIES",
    "Difficulty",
    "DomainEnv",
    "DomainError",
    "domain_env",
    "json_schema",
    "list_domains",
    "split_domain",
    "starter",
]
