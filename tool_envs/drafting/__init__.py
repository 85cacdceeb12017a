"""The first draft of a domain file, from a list of tools."""

from tool_envs.drafting.draft import DomainDraft

__all__ = ["DomainDraft"]
