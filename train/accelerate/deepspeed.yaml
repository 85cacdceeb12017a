# One machine, with gradients and optimizer state split over its GPUs: for training all weights.
# Needs `pip install deepspeed`. Stage 3 is refused, since each process evaluates with the whole model.
compute_environment: LOCAL_MACHINE
distributed_type: DEEPSPEED
mixed_precision: bf16
num_machines: 1
num_processes: 8
deepspeed_config:
  zero_stage: 2
  zero3_init_flag: false
  offload_optimizer_device: none
  offload_param_device: none
