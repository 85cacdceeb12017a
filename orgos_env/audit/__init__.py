"""The reward audit: it tries the known ways to game a grader, on any simulator."""

from orgos_env.audit.report import Finding, ProbeName, ReplyProbeName, Report, Verdict
from orgos_env.audit.runner import audit

__all__ = ["Finding", "ProbeName", "ReplyProbeName", "Report", "Verdict", "audit"]
