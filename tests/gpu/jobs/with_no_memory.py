"""Asks for twice the GPU's memory, which takes none from the cases that run beside it."""

import torch

torch.empty(2 * torch.cuda.mem_get_info()[1], dtype=torch.uint8, device="cuda")
