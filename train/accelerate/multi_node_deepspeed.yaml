# deepspeed.yaml on several machines, which must all see the run folder. Start the same command on each, adding
#   --machine_rank N --main_process_ip ADDRESS_OF_MACHINE_0
compute_environment: LOCAL_MACHINE
distributed_type: DEEPSPEED
mixed_precision: bf16
num_machines: 2
num_processes: 16 # The GPUs of all the machines together.
main_process_port: 29500
rdzv_backend: static
same_network: true
deepspeed_config:
  deepspeed_multinode_launcher: standard
  zero_stage: 2
  zero3_init_flag: false
  offload_optimizer_device: none
  offload_param_device: none
