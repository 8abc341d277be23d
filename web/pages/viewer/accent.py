"""The site's accent colour, made as much darker or lighter as it takes to be read."""

import colorsys

Colour = tuple[float, float, float]

READABLE = 4.5  # WCAG 2's contrast for text.
VISIBLE = 3  # And for controls.
WHITE, DARK_PAGE = "#ffffff", "#0e0e12"
# Beyond any surface that base.css puts the accent on, also where that is tinted with it.
LIGHT_SURFACE, DARK_SURFACE = "#e4e4ea", "#34343e"
STEPS = 100


def accent_styles(accent: str) -> str:
    """`--brand` lies under white text, and `--accent` is itself text."""
    on_light, on_dark = readable(accent, LIGHT_SURFACE), readable(accent, DARK_SURFACE)
    fill = readable(accent, WHITE)
    brand = f"light-dark({fill}, {readable(fill, DARK_PAGE, VISIBLE)})"
    return f":root {{ --brand: {brand}; --accent: light-dark({on_light}, {on_dark}); }}\n"


def readable(colour: str, against: str, least: float = READABLE) -> str:
    """The nearest of the same hue and saturation."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    furthest = 0 if _luminance(against) > 0.5 else 1
    levels = (lightness + (furthest - lightness) * step / STEPS for step in range(STEPS + 1))
    shades = (_hex(colorsys.hls_to_rgb(hue, level, saturation)) for level in levels)
    return next(shade for shade in shades if contrast(shade, against) >= least)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _channels(colour: str) -> Colour:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red / 255, green / 255, blue / 255


def _hex(colour: Colour) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex()
