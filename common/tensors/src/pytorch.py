"""Runs a lesson's script for `pytorch.rs`, which is at the other end of stdin and stdout.

The arguments are the script's text and each input's layout, such as `float32,4096,50257`.

1. We send an empty line, or the reason why PyTorch cannot run here.
2. We read the inputs' bytes, and send the layout of the output on a line, and then its bytes.
3. For each line that we read, we time the script's `run` and send the milliseconds.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from itertools import pairwise
from types import ModuleType

# As in `Lab::time`.
BUDGET_MS = 200.0
FEWEST_RUNS = 3
MOST_RUNS = 101

# Whatever a library prints goes to stderr from here on, and so stays out of the replies.
replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)


def reply(line: str, data: bytes | bytearray = b"") -> None:
    replies.writelines([f"{line}\n".encode(), data])
    replies.flush()


try:
    import torch
except ImportError as why:
    reply(f"python3 cannot import torch: {why}".splitlines()[0])
    sys.exit()


def read_input(layout: str) -> torch.Tensor:
    name, *extents = layout.split(",")
    dtype, shape = getattr(torch, name), torch.Size(map(int, extents))
    data = bytearray(shape.numel() * dtype.itemsize)
    memory = memoryview(data)
    while memory and (count := os.readv(0, [memory])):
        memory = memory[count:]
    return torch.frombuffer(data, dtype=dtype).view(shape).cuda()


def send_output(output: torch.Tensor) -> None:
    data = bytearray(output.nbytes)
    torch.frombuffer(data, dtype=output.dtype).view(output.shape).copy_(output)
    reply(f"{str(output.dtype).removeprefix('torch.')},{output.numel()}", data)


def median_ms(work: Callable[[], None], runs: int) -> float:
    """Queues all runs before it waits for any, so that the device never waits for the host."""
    events = [torch.cuda.Event(enable_timing=True) for _ in range(runs + 1)]
    events[0].record()
    for end in events[1:]:
        work()
        end.record()
    torch.cuda.synchronize()
    times: list[float] = sorted(start.elapsed_time(end) for start, end in pairwise(events))
    return times[runs // 2]


def main(source: str, *layouts: str) -> None:
    if not torch.cuda.is_available():
        reply(f"torch {torch.__version__} cannot use a GPU here")
        return
    reply("")
    inputs = [read_input(layout) for layout in layouts]
    script = sys.modules["script"] = ModuleType("script")
    exec(compile(source, "the lesson's script", "exec"), vars(script))

    # The first call compiles and chooses kernels. A graph then replays them with none of Python's delays.
    script.run(*inputs)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        output = script.run(*inputs)
    graph.replay()
    send_output(output)

    for _ in sys.stdin:
        runs = int(BUDGET_MS / median_ms(graph.replay, 1))
        reply(str(median_ms(graph.replay, min(max(runs, FEWEST_RUNS), MOST_RUNS))))


main(*sys.argv[1:])
