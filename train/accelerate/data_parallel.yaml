# One machine, with a whole copy of the model on each GPU. Without a GPU it starts CPU processes instead.
# Precision is left out, because the run chooses it from the hardware.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2 # The number of GPUs. Override it with --num_processes.
