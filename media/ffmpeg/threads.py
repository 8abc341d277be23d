"""How many FFmpegs run side by side, and how many threads each gets.

Frames differ in cost, and one loop feeds every codec, so with a thread for each core the cores idle for a
seventh of the time. Spare threads fill those gaps. Each holds frames of its own, so large pictures get none.
"""

LARGE = 2048 * 1152
SMALL = 640 * 360  # never what the others wait for
CORES_PER_SPAN = 2  # That one loop keeps no more than this busy.
MAX_CORES_PER_SPAN = 8  # for a viewer's, or where memory allows few spans
SPAN_MEMORY, MEMORY_PER_PIXEL = 100e6, 110  # bytes: FFmpeg's own, and for the source's and the rungs' pixels
LARGEST_LADDER = 16_000_000  # those pixels, for 4K with the default rungs
OTHER_MEMORY = 500e6  # for the web app, the worker and the database


def span_slots(pixels: int, cores: int, memory: int) -> int:
    """`pixels` are those of a source's frame and of every rung's."""
    affordable = int((memory - OTHER_MEMORY) / (SPAN_MEMORY + MEMORY_PER_PIXEL * pixels))
    return max(1, min(cores // CORES_PER_SPAN, affordable))


def cores_per_span(cores: int, slots: int) -> int:
    return min(MAX_CORES_PER_SPAN, -(-cores // slots))


def decoder_threads(pixels: int, cores: int) -> int:
    return cores + (2 if cores > 1 and pixels <= LARGE else 0)


def encoder_threads(pixels: int, cores: int) -> int:
    return cores + (1 if cores > 1 and SMALL < pixels <= LARGE else 0)
