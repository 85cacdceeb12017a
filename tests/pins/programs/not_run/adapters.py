from tool_envs.adapters.verl_loop import make_rows

make_rows("hotel", 10_000).to_parquet("train.parquet")
make_rows("hotel", 200, split="test").to_parquet("test.parquet")

from agents import Agent, FunctionTool, Runner


def function_tool(function):
    async def invoke(context, arguments):
        return call_tool(tools, function["name"], arguments)

    return FunctionTool(function["name"], function["description"], function["parameters"], invoke)


agent = Agent("agent", tools=[function_tool(schema["function"]) for schema in schemas])
Runner.run_sync(agent, briefing, max_turns=100)
print(tools.grade.score)
