"""Figures and one HTML page, from runs, evaluations and other programs' logs."""

from tool_envs.reporting.curve import text_curve
from tool_envs.reporting.output import page_in
from tool_envs.reporting.report import WrittenReport, write_report

__all__ = ["WrittenReport", "page_in", "text_curve", "write_report"]
