"""Turning an uploaded image into a poster, and a poster into a smaller one."""

import threading
from contextlib import suppress
from io import BytesIO

from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from media.errors import UnusableMedia

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "ICO")
MAX_BYTES = 20 * 2**20
MAX_PIXELS = 36_000_000  # An 8K frame fits. A camera's JPEG may have more: it is decoded at reduced size.
LONGEST_SIDE = 1920
TOO_LARGE = f"The image is too large: the limit is {MAX_PIXELS // 10**6} megapixels."
# By EXIF orientation. Pillow's `exif_transpose` writes all the other tags again, and fails on a mistyped one.
ORIENTATIONS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

_one_at_a_time = threading.Lock()  # The largest takes some hundred megabytes to decode.


def make_poster(data: bytes) -> bytes:
    """A JPEG. What was transparent is black, as players are."""
    image = read_image(data)
    poster = Image.new("RGB", image.size)
    poster.paste(image, mask=image)
    poster.save(jpeg := BytesIO(), "JPEG", quality=88, optimize=True)
    return jpeg.getvalue()


def read_image(data: bytes) -> Image.Image:
    """Upright sRGB with alpha, and none of the upload's metadata, which may say where it was taken."""
    try:
        with _one_at_a_time, Image.open(BytesIO(data), formats=FORMATS) as image:
            scale = min(1, LONGEST_SIDE / max(image.size))
            held_whole = 0 if _is_single_scan(image, data) else image.width * image.height
            image.draft(None, (max(1, round(image.width * scale)), max(1, round(image.height * scale))))
            if max(held_whole, image.width * image.height) > MAX_PIXELS:
                raise UnusableMedia(TOO_LARGE)
            pixels = _as_rgba(image)
            if (turn := ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1))) is not None:
                pixels = pixels.transpose(turn)
    except UnidentifiedImageError:
        raise UnusableMedia("The file is not a JPEG, PNG, WebP, AVIF, GIF, BMP or ICO image.") from None
    except Image.DecompressionBombError:
        raise UnusableMedia(TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, RuntimeError) as error:
        raise UnusableMedia("The image is damaged or cut short.") from error
    return pixels


def shrink(poster: bytes, width: int) -> bytes:
    with Image.open(BytesIO(poster)) as image:
        image.thumbnail((width, image.height), Image.Resampling.LANCZOS, reducing_gap=1.5)
        image.save(jpeg := BytesIO(), "JPEG", quality=82)
    return jpeg.getvalue()


def image_size(header: bytes) -> tuple[int, int]:
    return Image.open(BytesIO(header)).size


def _is_single_scan(image: Image.Image, data: bytes) -> bool:
    """A JPEG of several scans, as a progressive one is, is held whole however small it is to come out."""
    if not isinstance(image, JpegImageFile) or image.info.get("progressive") or not image.fp:
        return False
    # Pillow stops reading after the first scan's header, whose length tells how many components it has.
    length = 6 + 2 * image.layers
    return data.startswith(b"\xff\xda" + length.to_bytes(2), image.fp.tell() - length - 2)


def _as_rgba(image: Image.Image) -> Image.Image:
    """A new image, so that it inherits nothing but pixels."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I;16"):  # Converting would clip it to white, not scale it.
        image = image.point(lambda level: level / 257)
    if image.mode not in ("RGB", "RGBA", "CMYK") or "transparency" in image.info:
        image = image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    alpha = image.getchannel("A") if image.mode == "RGBA" else None
    if profile:  # Phones save Display P3, which would look dull without its profile.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB") or image
    pixels = Image.new("RGBA", image.size)
    pixels.paste(image.convert("RGB"))
    pixels.putalpha(alpha or 255)
    return pixels
