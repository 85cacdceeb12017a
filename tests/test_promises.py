"""Programs and files made with one release keep working in the next. See `python -m scripts.write_pins`."""

import json
import subprocess
import sys

from scripts import write_pins


def test_the_public_interface_and_the_command_line_are_as_pinned():
    assert write_pins.interface().splitlines() == write_pins.INTERFACE.read_text().splitlines()


def test_episodes_change_only_with_the_revision():
    assert write_pins.episodes() == json.loads(write_pins.EPISODES.read_text())


def test_importing_loads_no_heavy_library():
    code = "import sys, orgos_env, tool_envs; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "gymnasium" in loaded
    assert not loaded & {"torch", "transformers", "datasets", "trl", "matplotlib", "openai", "typer", "faker"}
