"""The peer of the program softmax-tuned."""

import torch


def run(logits: torch.Tensor) -> torch.Tensor:
    return torch.softmax(logits, dim=-1)
