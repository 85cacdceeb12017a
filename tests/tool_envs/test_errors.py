import subprocess
import sys

import pytest

from tool_envs.errors import UsageError, require


def test_a_missing_extra_names_its_install_command():
    with pytest.raises(UsageError, match=r'needs no_such_library.*pip install "\.\[train\]"'):
        require("no_such_library.part", "train")


def test_importing_and_playing_load_no_heavy_library():
    code = """
import sys, orgos_env, tool_envs
for cls in tool_envs.FACTORIES.values():
    cls().reset(seed=0)
    tool_envs.tool_schemas(cls)
heavy = "torch transformers trl datasets matplotlib openai yaml typer rich".split()
print([name for name in heavy if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
