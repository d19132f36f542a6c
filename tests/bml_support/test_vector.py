"""An SVG and a PDF's page are pictures, and can read nothing else."""

import base64

import pytest
from PIL import Image

from bml_support.errors import InputError
from bml_support.files import check_outputs
from bml_support.picture import Picture
from schemas import Block, Plan, Speech, file_sha256, format_plan, parse_plan

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def svg(body, size='width="200" height="100"'):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<svg {names} {size}><rect width="100%" height="100%" fill="white"/>{body}</svg>'


def middle(picture):
    rows, columns, _ = picture.pixels.shape
    return pytest.approx(picture.pixels[rows // 2, columns // 2].tolist(), abs=3)


def embedded(data, kind):
    return f'<image width="200" height="100" href="data:image/{kind};base64,{base64.b64encode(data).decode()}"/>'


@pytest.fixture
def deck(tmp_path):
    first, *rest = (Image.new("RGB", (320, 180), colour) for colour in (RED, GREEN, BLUE))
    (tmp_path / "slides").mkdir()
    first.save(tmp_path / "slides/deck.pdf", save_all=True, append_images=rest)
    return tmp_path / "slides/deck.pdf"


@pytest.mark.parametrize(
    ("stated", "size"),
    [
        ('width="200" height="100"', (200, 100)),
        ('viewBox="0,0,60,30"', (60, 30)),
        ('width="2in" height="1in"', (192, 96)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_svg_is_drawn_sharp_and_keeps_its_own_size(stated, size, encoding):
    picture = Picture.from_bytes(svg('<rect width="75%" height="75%" fill="red"/>', stated).encode(encoding))
    assert (picture.size, picture.pixels.shape, middle(picture)) == (size, (512, 1024, 3), RED)


def test_text_is_drawn_even_in_a_font_that_is_missing():
    assert Picture.from_bytes(svg('<text y="50" font-family="No Such Font">East</text>').encode()).pixels.min() < 50


def test_an_svg_shows_what_it_embeds_and_nothing_that_it_links_to(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "#").mkdir()
    secret = tmp_path / "secret.png"
    Image.new("RGB", (200, 100), RED).save(secret)
    assert middle(Picture.from_bytes(svg(embedded(secret.read_bytes(), "png")).encode())) == RED
    for address in (secret, secret.name, secret.as_uri(), "#/../secret.png"):
        for body in (
            f'<image width="200" height="100" href="{address}"/>',
            f'<image width="200" height="100" xlink:href="{address}"/>',
            f'<filter id="f"><feImage href="{address}"/></filter><rect width="200" height="100" filter="url(#f)"/>',
        ):
            for drawing in (body, embedded(svg(body).encode(), "svg+xml")):
                assert middle(Picture.from_bytes(svg(drawing).encode())) != RED, drawing


def test_an_svg_cannot_quote_a_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("words")
    with pytest.raises(InputError, match="SVG is damaged"):
        Picture.from_bytes(f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{secret}">]>{svg("<text>&e;</text>")}'.encode())


def test_a_pdf_gives_the_page_that_is_named(deck):
    assert [middle(Picture.from_file(f"{deck}{page}")) for page in ("", "#page=2", "#PAGE=3")] == [RED, GREEN, BLUE]
    assert Picture.from_file(deck).size == (320, 180)
    for page in (0, 4):
        with pytest.raises(InputError, match=f"deck.pdf: there is no page {page}: the pages go from 1 to 3"):
            Picture.from_file(f"{deck}#page={page}")
    with pytest.raises(InputError, match="the PDF is damaged"):
        Picture.from_bytes(deck.read_bytes()[:200])


def test_a_page_is_guarded_as_its_file_is(deck, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    (tmp_path / "work/link.pdf").symlink_to(deck)

    def plan(name, sha256=""):
        speech = Speech(id="s", text="Hello.", picture=name, picture_sha256=sha256 or None)
        return parse_plan(format_plan(Plan((Block("b", (speech,)),))))

    for name in (f"{deck}#page=2", "link.pdf#page=2"):
        with pytest.raises(InputError, match="--allow"):
            plan(name).resolve(name)
        for allowed in (plan(name).allowing([deck.parent]), plan(name, file_sha256(deck))):
            assert middle(Picture.from_file(allowed.resolve(name))) == GREEN
        assert plan(name).files[-1].samefile(deck)
    with pytest.raises(InputError, match="would be overwritten"):
        check_outputs([deck], [deck.with_name("deck.pdf#page=2")])
