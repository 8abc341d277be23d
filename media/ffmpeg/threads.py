"""How many threads FFmpeg gets.

Frames differ in cost, and one loop feeds every codec, so with a thread for each core the cores idle for a
seventh of the time. Spare threads fill those gaps. Each holds frames of its own, so large pictures get none.
"""

import os

MAX_CORES = 4  # a container may see far more than it is allowed to use
LARGE = 2048 * 1152
SMALL = 640 * 360  # never what the others wait for


def cores() -> int:
    return min(os.cpu_count() or 1, MAX_CORES)


def decoder_threads(pixels: int) -> int:
    return cores() + (2 if pixels <= LARGE else 0)


def encoder_threads(pixels: int) -> int:
    return cores() + (1 if SMALL < pixels <= LARGE else 0)
