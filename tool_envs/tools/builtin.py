"""The tool classes of the built-in simulators. Each method is declared, so that type checkers see it."""

from orgos_env import trial_audit, workload
from tool_envs.tools.base import ToolEnv
from tool_envs.tools.method import tool


class TrialAuditTools(ToolEnv):
    """TrialAudit as tools: review a clinical AI's proposals, and approve or flag each."""

    env_class = trial_audit.TrialAuditEnv

    review_proposal = tool(trial_audit.ReviewProposal)
    investigate_patient = tool(trial_audit.InvestigatePatient)
    request_shap = tool(trial_audit.RequestShap)
    cohort_analysis = tool(trial_audit.CohortAnalysis)
    temporal_audit = tool(trial_audit.TemporalAudit)
    flag_error = tool(trial_audit.FlagError)
    approve = tool(trial_audit.Approve)
    submit_audit_report = tool(trial_audit.SubmitAuditReport)


class WorkloadTools(ToolEnv):
    """Workload as tools: give a team its work and its breaks, tick by tick."""

    env_class = workload.WorkloadEnv

    work = tool(workload.Work)
    focus = tool(workload.Focus)
    switch = tool(workload.Switch)
    take_break = tool(workload.TakeBreak)
    delay = tool(workload.Delay)


FACTORIES: dict[str, type[ToolEnv]] = {
    cls.env_class.simulator.name: cls for cls in (TrialAuditTools, WorkloadTools)
}
"""The built-in tool classes by simulator name, as TRL takes them for a mix."""
