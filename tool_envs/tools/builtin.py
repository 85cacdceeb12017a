"""The tool classes of the built-in simulators. Each method is declared, so that type checkers see it."""

from orgos_env import enterprise, trial_audit, workload
from orgos_env.enterprise import jira, salesforce, workday, zendesk
from tool_envs.tools.base import ToolEnv
from tool_envs.tools.method import tool


class OrgOSTools(ToolEnv):
    """OrgOS as tools: the operations of its four apps, and `decline_request`."""

    env_class = enterprise.OrgOSEnv

    list_employees = tool(workday.ListEmployees)
    get_employee = tool(workday.GetEmployee)
    provision_access = tool(workday.ProvisionAccess)
    revoke_access = tool(workday.RevokeAccess)
    log_sla_event = tool(workday.LogSlaEvent)
    request_budget_approval = tool(workday.RequestBudgetApproval)
    create_onboarding_task = tool(workday.CreateOnboardingTask)
    complete_task = tool(workday.CompleteTask)

    list_accounts = tool(salesforce.ListAccounts)
    get_account = tool(salesforce.GetAccount)
    get_opportunity = tool(salesforce.GetOpportunity)
    flag_churn_risk = tool(salesforce.FlagChurnRisk)
    assign_account_owner = tool(salesforce.AssignAccountOwner)
    log_interaction = tool(salesforce.LogInteraction)
    update_deal_stage = tool(salesforce.UpdateDealStage)

    list_issues = tool(jira.ListIssues)
    get_issue = tool(jira.GetIssue)
    create_issue = tool(jira.CreateIssue)
    update_status = tool(jira.UpdateStatus)
    set_priority = tool(jira.SetPriority)
    assign_owner = tool(jira.AssignOwner)
    add_label = tool(jira.AddLabel)
    link_zendesk_ticket = tool(jira.LinkZendeskTicket)
    close_issue = tool(jira.CloseIssue)

    list_tickets = tool(zendesk.ListTickets)
    get_ticket = tool(zendesk.GetTicket)
    add_note = tool(zendesk.AddNote)
    resolve_ticket = tool(zendesk.ResolveTicket)
    acknowledge_ticket = tool(zendesk.AcknowledgeTicket)
    set_urgency = tool(zendesk.SetUrgency)
    assign_agent = tool(zendesk.AssignAgent)
    escalate_to_jira = tool(zendesk.EscalateToJira)
    create_agent_profile = tool(zendesk.CreateAgentProfile)

    decline_request = tool(enterprise.DeclineRequest)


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
    cls.env_class.simulator.name: cls for cls in (OrgOSTools, TrialAuditTools, WorkloadTools)
}
"""The built-in tool classes by simulator name, as TRL takes them for a mix."""
