"""The packages are quick to import. What a release promises is tested in tests/pins."""

import subprocess
import sys


def test_importing_loads_no_heavy_library():
    code = "import sys, orgos_env, tool_envs; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "gymnasium" in loaded
    assert not loaded & {"torch", "transformers", "datasets", "trl", "matplotlib", "openai", "typer", "faker"}
    assert not loaded & {"mcp", "inspect_ai", "verifiers", "verl", "agents"}
    assert not loaded & {"asyncio", "orgos_env.functions", "orgos_env.domains", "tool_envs.evaluation"}
