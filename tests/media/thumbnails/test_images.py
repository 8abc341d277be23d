import struct
from io import BytesIO

import pytest
from PIL import ExifTags, Image, ImageCms, ImageOps

from media.errors import UnusableMedia
from media.thumbnails.images import make_poster


def saved(image, kind, **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def poster(image, kind, **options):
    return Image.open(BytesIO(make_poster(saved(image, kind, **options))))


def test_a_phones_photo_is_turned_upright_shrunk_and_stripped():
    photo = Image.new("RGB", (4000, 1000), "blue")
    photo.paste("red", (0, 0, 2000, 1000))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Telltale"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    data = make_poster(saved(photo, "JPEG", exif=exif, comment="Telltale", icc_profile=profile))
    result = Image.open(BytesIO(data))
    assert result.size == (480, 1920)
    assert result.getpixel((240, 100)) == pytest.approx((255, 0, 0), abs=4)
    assert b"Telltale" not in data and not result.getexif()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_whatever_its_other_tags_hold(orientation):
    photo = Image.new("RGB", (64, 32), "blue")
    photo.paste("red", (0, 0, 32, 16))
    turned = struct.pack("<HHII", ExifTags.Base.Orientation, 3, 1, orientation)
    number_as_text = struct.pack("<HHI4s", ExifTags.Base.XResolution, 2, 3, b"72")
    result = poster(photo, "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\2\0" + turned + number_as_text + bytes(4))
    photo.getexif()[ExifTags.Base.Orientation] = orientation
    upright = ImageOps.exif_transpose(photo)
    assert result.size == upright.size
    for corner in ((0, 0), (-1, 0), (0, -1), (-1, -1)):
        assert result.getpixel(corner) == pytest.approx(upright.getpixel(corner), abs=8)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "expected"),
    [
        ("RGBA", (255, 255, 255, 0), "PNG", (0, 0, 0)),
        ("RGBA", (0, 200, 0, 255), "WEBP", (0, 200, 0)),
        ("LA", (200, 255), "PNG", (200, 200, 200)),
        ("I;16", 32896, "PNG", (128, 128, 128)),
        ("P", (0, 0, 255), "GIF", (0, 0, 255)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0)),
        ("1", 1, "BMP", (255, 255, 255)),
    ],
)
def test_every_kind_of_pixel_keeps_its_colour(mode, colour, kind, expected):
    result = poster(Image.new(mode, (32, 18), colour), kind)
    assert (result.format, result.size) == ("JPEG", (32, 18))
    assert result.getpixel((9, 9)) == pytest.approx(expected, abs=4)


def test_a_cameras_jpeg_may_be_larger_than_the_limit():
    assert poster(Image.new("L", (7000, 6000)), "JPEG").size == (1920, 1646)


def test_refusals_name_the_cause():
    def enlarged(jpeg):
        return jpeg.replace(struct.pack(">BHH", 8, 16, 16), struct.pack(">BHH", 8, 9000, 9000), 1)

    progressive = enlarged(saved(Image.new("RGB", (16, 16)), "JPEG", progressive=True))
    head, _, scan = enlarged(saved(Image.new("RGB", (16, 16)), "JPEG")).partition(b"\xff\xda")
    in_several_scans = (
        head + bytes.fromhex("ffda0008010100003f00") + scan[12:]
    )  # The first has one component.
    cases = {
        b"": "not a JPEG",
        b"<svg/>": "not a JPEG",
        saved(Image.effect_noise((64, 64), 50), "PNG")[:900]: "cut short",
        saved(Image.new("1", (7000, 6000)), "PNG"): "36 megapixels",
        progressive: "36 megapixels",
        in_several_scans: "36 megapixels",
    }
    for data, cause in cases.items():
        with pytest.raises(UnusableMedia, match=cause):
            make_poster(data)
