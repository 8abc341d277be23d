"""What can be watched while a video is encoded: the renditions that can be made as a viewer asks for them."""

from media.plan import Plan, Rung

USUAL_LINES = 720
SMALL_SERVER = 2  # cores. Segments are cut for it on any machine, so that a video resumes on a resized one.
# The share of the expected speed that a viewer can count on: sources, servers and moments all differ.
DEPENDABLE_SHARE = 0.45
SAFE_SPEED = 1.1  # times real time
MAX_WAIT = 2.1  # seconds for the longest segment, of a rung that viewers can do without


def preview_renditions(plan: Plan, cores: int) -> list[str]:
    """Where decoding alone is too slow, the rungs that add little to it."""
    prompt_speed = max(SAFE_SPEED, plan.target_duration / MAX_WAIT)

    def is_quick(rung: Rung) -> bool:
        is_needed = rung.lines <= USUAL_LINES and not plan.has_passthrough("video")
        least = SAFE_SPEED if is_needed else prompt_speed
        return speed(plan, rung, cores) >= min(least, 0.8 * speed(plan, plan.rungs[-1], cores))

    rungs = [rung.name for rung in plan.rungs if rung.passthrough or is_quick(rung)]
    return [*rungs, *(track.name for track in plan.audio)]


def usual_speed(plan: Plan) -> float:
    """Of the rung that most viewers should get."""
    rung = next((rung for rung in plan.rungs if rung.lines <= USUAL_LINES), plan.rungs[-1])
    return speed(plan, rung, SMALL_SERVER)


def speed(plan: Plan, rung: Rung, cores: int) -> float:
    """In times real time, when it is made alone."""
    return DEPENDABLE_SHARE * cores * plan.duration / plan.only([rung.name]).work
