"""Run the transfer experiment, or go on with it. docs/results.md describes it."""

import argparse
import os
from pathlib import Path

from pydantic import ValidationError

from experiments.transfer.settings import Settings
from experiments.transfer.table import table_of
from tool_envs.cli.model_options import tune_torch
from tool_envs.cli.terminal import say
from tool_envs.errors import UsageError

parser = argparse.ArgumentParser("python -m experiments.transfer", description=__doc__)
parser.add_argument("--out", type=Path, default=Path("runs/transfer"), help="the experiment's folder")
parser.add_argument("--table", type=Path, metavar="FOLDER", help="only print the table of stored results")
for name, field in Settings.model_fields.items():
    action = "append" if name == "set" else "store"
    flag = f"--{name.replace('_', '-')}"
    parser.add_argument(flag, action=action, default=argparse.SUPPRESS, help=field.description)
given = vars(parser.parse_args())
out, stored = given.pop("out"), given.pop("table")
try:
    settings = Settings(**given)
except ValidationError as error:
    parser.error(f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}")

os.environ.setdefault("TRL_EXPERIMENTAL_SILENCE", "1")
tune_torch()
try:
    if not stored:
        from experiments.transfer.experiment import run

        stored = run(settings, out)
    say(f"{table_of(stored)}\nThe verdicts are in {stored}")
except (UsageError, OSError) as error:
    parser.exit(2, f"error: {error}\n")
except KeyboardInterrupt:
    parser.exit(130, "Interrupted. The same command goes on from here.\n")
