"""How many FFmpegs run side by side, and how many threads each gets.

A span on each core, with one thread, is a sixth quicker than one span on all of them: no thread waits for
another. Where a span does have several cores, frames differ in cost and one loop feeds every codec, so spare
threads fill the gaps.
"""

SMALL = 640 * 360  # never what the others wait for
LARGE = 2048 * 1152  # Past this, each thread's own frames take too much memory.
MAX_CORES_PER_SPAN = 8
SPAN_MEMORY, MEMORY_PER_PIXEL = 60e6, 75  # bytes: FFmpeg's own, and for the source's and the rungs' pixels
LARGEST_LADDER = 16_000_000  # those pixels, for 4K with the default rungs
MEMORY_PER_CORE = 750e6  # The most that spans take, however much there is.
OTHER_MEMORY = 500e6  # for the web app, the worker and the database


def span_slots(pixels: int, cores: int, memory: int) -> int:
    """`pixels` are those of a source's frame and of every rung's."""
    room = min(memory - OTHER_MEMORY, cores * MEMORY_PER_CORE)
    return max(1, min(cores, int(room / (SPAN_MEMORY + MEMORY_PER_PIXEL * pixels))))


def cores_per_span(cores: int, slots: int) -> int:
    return min(MAX_CORES_PER_SPAN, -(-cores // slots))


def decoder_threads(cores: int) -> int:
    return cores + (2 if cores > 1 else 0)


def encoder_threads(pixels: int, cores: int) -> int:
    return cores + (1 if cores > 1 and SMALL < pixels <= LARGE else 0)
