"""The encoder's settings for each rung. docs/performance.md has their measured effect."""

from media.plan import Plan, Rung

COMMON = "me=dia:subme=1:trellis=1:weightp=1:b-adapt=0:partitions=i8x8:aq-strength=0.7:qcomp=0.5"
CRF = {1080: 21.3, 720: 22, 480: 22.5, 360: 22.8, 240: 23, 0: 23.5}


def tuning(plan: Plan, rung: Rung) -> tuple[list[str], str]:
    """FFmpeg's options and x264's own. Keyframes and colour tags are not set here."""
    crf = next(value for lines, value in CRF.items() if rung.lines >= lines)
    depth = "bframes=3:rc-lookahead=8" if rung.lines >= 1080 else "bframes=5:rc-lookahead=12"
    largest = [other for other in plan.rungs if not other.copied][:2]
    options = ["-preset", "veryfast", "-crf", str(crf), "-threads", "2" if rung in largest else "1"]
    return options, f"{COMMON}:{depth}"
