"""Joins two ranks by NCCL, both on GPU 0."""

import os
import tempfile

import torch


def rank_run(rank: int, folder: str) -> None:
    torch.cuda.set_device(0)
    torch.distributed.init_process_group("nccl", f"file://{folder}/store", rank=rank, world_size=2)
    torch.distributed.all_reduce(torch.ones(1, device="cuda"))


if __name__ == "__main__":
    os.environ["NCCL_SOCKET_IFNAME"] = "lo"
    with tempfile.TemporaryDirectory() as scratch:
        torch.multiprocessing.spawn(rank_run, (scratch,), nprocs=2)
