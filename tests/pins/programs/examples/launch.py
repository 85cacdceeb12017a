"""`orgos train` as a script, for `accelerate launch`. It takes the same arguments.

accelerate launch --config_file train/accelerate/data_parallel.yaml --num_processes 4 \
    train/launch.py train/recipes/multi_gpu_vllm.yaml --out runs/orgos --resume
"""

import sys

from tool_envs.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
