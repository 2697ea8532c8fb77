/* tests/real/test_start.py looks each function up in the installed packages. */
#include "report/knowledge/phases.h"

#include "report/base/memory.h"

#define C10D "*/torch/distributed/distributed_c10d.py"
#define VLLM_RUNNERS "*/vllm/v1/worker/*model_runner.py"

const struct phase phases[] = {
    {{ENTRY_FETCHES, "*/huggingface_hub/file_download.py",
      "get_hf_file_metadata http_get xet_get _download_to_tmp_and_move"},
     PHASE_HUB},
    {{ENTRY_FETCHES, "*/huggingface_hub/utils/_http.py", "_http_backoff_base http_backoff"},
     PHASE_HUB},
    {{ENTRY_FETCHES, "*/huggingface_hub/hf_api.py", "model_info dataset_info list_repo_tree"},
     PHASE_HUB},
    {{ENTRY_FETCHES, "*/torch/hub.py", "download_url_to_file"}, ""},
    {{ENTRY_FETCHES, "*/urllib/request.py", "urlopen urlretrieve"}, ""},
    {{ENTRY_FETCHES, "*/http/client.py", "connect getresponse read readinto"}, ""},
    {{ENTRY_FETCHES, "*/requests/sessions.py", "request"}, ""},
    {{ENTRY_FETCHES, "*/requests/models.py", "generate"}, ""},
    {{ENTRY_FETCHES, "*/httpx*/_client.py", "request send"}, ""},
    {{ENTRY_FETCHES, "*/urllib3/connectionpool.py", "urlopen"}, ""},
    {{ENTRY_FETCHES, "*/socket.py", "getaddrinfo create_connection"}, ""},

    {{ENTRY_READS, "*/transformers/modeling_utils.py", "_load_pretrained_model load_state_dict"},
     PHASE_WEIGHTS},
    {{ENTRY_READS, "*/transformers/core_model_loading.py", "_materialize_copy"}, PHASE_WEIGHTS},
    {{ENTRY_READS, "*/safetensors/*.py", "load_file load_model"}, PHASE_WEIGHTS},
    {{ENTRY_READS, "*/vllm/model_executor/model_loader/*_loader.py", "load_weights"},
     PHASE_WEIGHTS},
    {{ENTRY_READS, "*/torch/serialization.py", "load"}, PHASE_WEIGHTS},

    {{ENTRY_JOINS, C10D, "init_process_group new_group _new_process_group_helper"},
     PHASE_RENDEZVOUS},
    {{ENTRY_JOINS, "*/torch/distributed/rendezvous.py", "_create_c10d_store"}, PHASE_RENDEZVOUS},
    {{ENTRY_JOINS, "*/torch/distributed/elastic/agent/server/api.py", "_rendezvous _exit_barrier"},
     PHASE_RENDEZVOUS},
    {{ENTRY_JOINS, "*/vllm/distributed/parallel_state.py", "init_distributed_environment"},
     PHASE_RENDEZVOUS},
    {{ENTRY_JOINS, "*/jax/_src/distributed.py", "initialize"}, PHASE_RENDEZVOUS},
    {{ENTRY_JOINS, C10D,
      "barrier monitored_barrier broadcast broadcast_object_list all_reduce all_reduce_coalesced "
      "reduce all_gather all_gather_object all_gather_into_tensor all_gather_single gather "
      "gather_object scatter scatter_object_list reduce_scatter reduce_scatter_tensor "
      "reduce_scatter_single all_to_all all_to_all_single send recv send_object_list "
      "recv_object_list"},
     NULL},
    {{ENTRY_JOINS, "*/torch/distributed/utils.py",
      "_verify_param_shape_across_processes _sync_params_and_buffers"},
     "DistributedDataParallel"},
    {{ENTRY_JOINS, "*/jax/experimental/multihost_utils.py", "sync_global_devices"}, NULL},

    {{ENTRY_WARMS_UP, "*/vllm/v1/worker/gpu_worker.py", "determine_available_memory"},
     PHASE_PROFILING},
    {{ENTRY_WARMS_UP, VLLM_RUNNERS, "profile_run"}, PHASE_PROFILING},
    {{ENTRY_WARMS_UP, "*/vllm/v1/worker/gpu_worker.py", "compile_or_warm_up_model"}, PHASE_KERNELS},
    {{ENTRY_WARMS_UP, "*/vllm/model_executor/warmup/kernel_warmup.py", "flashinfer_autotune"},
     PHASE_TUNING},
    {{ENTRY_WARMS_UP, "*/torch/_inductor/runtime/triton_heuristics.py", "autotune_to_one_config"},
     PHASE_TUNING},
    {{ENTRY_WARMS_UP, VLLM_RUNNERS, "capture_model"}, PHASE_CAPTURE},
    {{ENTRY_WARMS_UP, "*/sglang/srt/model_executor/*", "init_cuda_graphs init_device_graphs"},
     PHASE_CAPTURE},
    {{ENTRY_WARMS_UP, "*/torch/cuda/graphs.py", "make_graphed_callables"}, PHASE_CAPTURE},
    {{ENTRY_WARMS_UP, "*/torch/_inductor/cudagraph_trees.py", "record_function"}, PHASE_CAPTURE},

    /* These wait by sleeping or on a lock, so the kernel does not show that it is for a process. */
    {{ENTRY_SUPERVISES, "*/subprocess.py", "wait communicate"}, ""},
    {{ENTRY_SUPERVISES, "*/multiprocessing/pool.py", "wait next"}, ""},
    {{ENTRY_SUPERVISES, "*/multiprocessing/queues.py", "get"}, ""},
    {{ENTRY_SUPERVISES, "*/torch/distributed/elastic/agent/server/api.py", "_invoke_run"}, ""},
    {{ENTRY_SUPERVISES, "*/vllm/v1/engine/utils.py", "wait_for_engine_startup"}, ""},
    {{ENTRY_SUPERVISES, "*/vllm/v1/executor/multiproc_executor.py", "wait_for_ready"}, ""},
};
const size_t phase_count = COUNT(phases);
