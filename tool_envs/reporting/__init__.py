"""Figures and one HTML page, from runs, evaluations and other programs' logs."""

from tool_envs.reporting.curve import text_curve
from tool_envs.reporting.report import Report, write_report

__all__ = ["Report", "text_curve", "write_report"]
