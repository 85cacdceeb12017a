"""`orgos train`'s estimate of its memory against its real peak, for two pretrained models on the CPU.

It takes about 15 CPU-minutes, so it is no part of `make bench`: python -m benchmarks.memory [CASE...]
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import table

RECIPE = Path(__file__).parents[1] / "train" / "recipes" / "smollm2_cpu.yaml"
SHORT = "eval.episodes=1 grpo.max_steps=1 grpo.num_generations=2 grpo.gradient_accumulation_steps=2"
CASES = {
    "135m-lora": "warm_start.episodes=2",
    # Adam's moments exist only from the second step.
    "135m-full": "warm_start.episodes=2 lora=null",
    "360m-lora": "warm_start.episodes=1 model=HuggingFaceTB/SmolLM2-360M-Instruct",
}


def measure(case: str) -> tuple[float, float]:
    """The estimate and the peak of resident memory, in GB, of a short run in a process of its own."""
    with TemporaryDirectory() as out:
        settings = [f"--set={setting}" for setting in f"{SHORT} {CASES[case]}".split()]
        command = [sys.executable, RECIPE.parents[1] / "launch.py", RECIPE, "--out", out]
        process = subprocess.Popen([*command, *settings], stdout=sys.stderr)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"The run {case} failed.")
        (estimate,) = re.findall(r"estimate_gb=(\S+)", Path(out, "train.log").read_text())
    return float(estimate), usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


if __name__ == "__main__":
    results = {name: measure(name) for name in sys.argv[1:] or CASES}
    errors = {name: estimate / peak - 1 for name, (estimate, peak) in results.items()}
    rows = [[name, *(f"{size:.1f} GB" for size in results[name]), f"{errors[name]:+.0%}"] for name in results]
    print(table(["Run", "Estimate", "Peak", "Error"], rows))
    sys.exit(any(abs(error) > 0.25 for error in errors.values()))
