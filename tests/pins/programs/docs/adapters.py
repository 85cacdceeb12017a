from tool_envs import OrgOSTools, call_tool, tool_schemas

schemas = tool_schemas(OrgOSTools, strict=True)
tools = OrgOSTools()
briefing = tools.reset(seed=7, task="ticket_triage", difficulty="easy")

fields = [{"name": "urgency", "value": "P1"}]  # The strict form of {"urgency": "P1"}.
result = call_tool(tools, "set_urgency", {"ticket_number": "ZD-8945", "fields": fields})
assert result == '{"ticket_number":"ZD-8945","urgency":"P1"}'
