"""Figures and one HTML page, from runs, evaluations and other programs' logs."""

from tool_envs.reporting.curve import text_curve
from tool_envs.reporting.report import WrittenReport, write_report

Report = WrittenReport

__all__ = ["Report", "WrittenReport", "text_curve", "write_report"]
