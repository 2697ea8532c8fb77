"""Asks for the GPU after the last."""

import torch

torch.ones(1, device=f"cuda:{torch.cuda.device_count()}")
