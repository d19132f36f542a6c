"""However a picture was saved, it reads as the same upright RGB."""

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image
from skimage import data

from bml_support.errors import InputError
from bml_support.picture import Picture

PHOTO = Image.fromarray(data.coffee())
GREY = np.asarray(PHOTO.convert("L"))


def saved(folder, image, name, **options):
    image.save(folder / name, **options)
    return Picture.from_file(folder / name)


def difference(picture, expected):
    return np.abs(picture.pixels.astype(int) - np.asarray(expected)).mean()


@pytest.mark.parametrize(
    ("mode", "name"),
    [
        ("RGB", "a.webp"),
        ("RGB", "a.avif"),
        ("RGB", "a.bmp"),
        ("RGBA", "a.png"),
        ("CMYK", "a.jpg"),
        ("CMYK", "a.tif"),
        ("LAB", "a.tif"),
        ("RGB", "a.gif"),
    ],
)
def test_colour_survives_every_format(tmp_path, mode, name):
    assert difference(saved(tmp_path, PHOTO.convert(mode), name), PHOTO) < 5


@pytest.mark.parametrize(
    ("values", "name"),
    [
        (GREY, "8.png"),
        (GREY.astype(np.uint16) * 257, "16.png"),
        (GREY.astype(">u2") * 257, "16.tif"),
        (GREY.astype(np.uint16) * 16, "12.tif"),
        (GREY.astype(np.float32) / 255, "float.tif"),
    ],
)
def test_greys_of_any_depth_keep_their_tones(tmp_path, values, name):
    assert difference(saved(tmp_path, Image.fromarray(values), name), np.dstack([GREY] * 3)) < 1


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif"])
@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, 1), (8, 3)])
def test_a_turned_camera_gives_an_upright_picture(tmp_path, orientation, turns, suffix):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    picture = saved(tmp_path, Image.fromarray(np.rot90(np.asarray(PHOTO), turns)), f"a.{suffix}", exif=exif)
    assert picture.size == PHOTO.size
    assert difference(picture, PHOTO) < 5


def test_48_megapixels_shrink_and_boxes_stay_in_the_original(tmp_path):
    stored, exif = Image.new("L", (8000, 6000)), Image.Exif()
    stored.paste(255, (0, 0, 2000, 3000))
    exif[ExifTags.Base.Orientation] = 6
    picture = saved(tmp_path, stored, "phone.jpg", exif=exif)
    assert picture.size == (6000, 8000)
    assert picture.pixels.shape == (1024, 768, 3)
    assert picture.box_of(picture.pixels[..., 0] > 127) == pytest.approx((3000, 0, 6000, 2000), abs=8)


@pytest.mark.parametrize(("colour", "backdrop"), [("black", 255), ("white", 64)])
def test_a_cut_out_stands_out_from_what_was_transparent(tmp_path, colour, backdrop):
    image = Image.new("RGBA", (40, 40), (9, 200, 9, 0))
    image.paste(colour, (10, 10, 30, 30))
    assert saved(tmp_path, image, "a.png").pixels[0, 0].tolist() == [backdrop] * 3


def test_a_white_chart_with_a_transparent_margin_is_laid_on_white(tmp_path):
    image = Image.new("RGBA", (40, 40))
    image.paste("white", (5, 5, 35, 35))
    image.paste("black", (10, 10, 30, 11))
    assert saved(tmp_path, image, "a.png").pixels[0, 0].tolist() == [255] * 3


def test_the_digest_names_the_content_alone(tmp_path):
    assert saved(tmp_path, PHOTO, "a.png") == saved(tmp_path, PHOTO, "b.bmp") == Picture.from_array(data.coffee() / 255)
    assert Picture.from_image(PHOTO).digest != Picture.from_image(PHOTO.rotate(180)).digest


def test_what_is_no_picture_is_named(tmp_path):
    PHOTO.save(tmp_path / "whole.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "whole.jpg").read_bytes()[:4000])
    (tmp_path / "text.png").write_text("not a picture")
    (tmp_path / "empty.png").touch()
    (tmp_path / "phone.HEIC").write_bytes(b"\0\0\0\x18ftypheic")
    Image.new("L", (1, 1)).save(tmp_path / "dot.png")
    Image.new("1", (20000, 20000)).save(tmp_path / "huge.png")
    causes = {
        "cut.jpg": "damaged",
        "text.png": "not a picture",
        "empty.png": "not a picture",
        "phone.HEIC": "as JPEG",
        "missing.png": "No such file",
        "dot.png": "too small",
        "huge.png": "megapixels",
        "": "directory",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            Picture.from_file(tmp_path / name)


def test_a_phones_heic_is_read_upright_and_a_cut_off_one_is_named(tmp_path):
    upright = Image.new("RGB", (64, 96), "white")
    upright.paste("red", (0, 0, 64, 32))
    exif = Image.Exif()
    exif[0x0112] = 6
    stored = upright.transpose(Image.Transpose.ROTATE_90)
    pillow_heif.from_pillow(stored).save(path := tmp_path / "IMG_0001.HEIC", exif=exif.tobytes())
    picture = Picture.from_file(path)
    assert picture.size == (64, 96)
    assert np.abs(picture.pixels - np.asarray(upright, float)).mean() < 5
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="IMG_0001"):
        Picture.from_file(path)
