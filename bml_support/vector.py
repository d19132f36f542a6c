"""Drawing an SVG, or a page of a PDF, as pixels. Neither can make the program read another file or the network."""

import io
import os
import re
import threading
from importlib.resources import files
from typing import NamedTuple

from PIL import Image

from bml_support.errors import InputError

_FAMILY = "Source Sans Pro"
"""Text is set in this where the computer lacks the font that an SVG asks for."""
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_LENGTH = re.compile(r"\s*(\d*\.?\d+(?:e[+-]?\d+)?)\s*(px|pt|pc|in|cm|mm|)\s*")
_PDFIUM = threading.Lock()
"""PDFium may be used by one thread at a time."""


class Drawn(NamedTuple):
    image: Image.Image
    size: tuple[int, int]
    """The document's own width and height: an SVG's in CSS pixels, and a page's in points."""


def draw_page(data: bytes, number: int, edge: int) -> Drawn:
    """`number` counts from 1, and `edge` is the longer side in pixels."""
    import pypdfium2

    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            if not 1 <= number <= len(document):
                raise InputError(f"there is no page {number}: the pages go from 1 to {len(document)}")
            page = document[number - 1]
            width, height = page.get_size()
            bitmap = page.render(scale=edge / max(width, height))
            image = bitmap.to_pil().convert("RGB")
            bitmap.close()
            return Drawn(image, (round(width), round(height)))
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        cause = "needs a password; save a copy without one" if is_locked else "is damaged"
        raise InputError(f"the PDF {cause}") from error


def draw_svg(data: bytes, edge: int) -> Drawn:
    """Pictures that it embeds are drawn, and those that it only links to are left out."""
    import resvg_py
    from lxml import etree

    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities="internal", no_network=True))
    except etree.XMLSyntaxError as error:
        raise InputError(f"the SVG is damaged: {error.msg}") from error
    for element in root.iter(etree.Element):
        for name, value in element.items():
            if name.endswith("href") and not value.startswith(("#", "data:")):
                del element.attrib[name]
    png = resvg_py.svg_to_bytes(
        svg_string=etree.tostring(root, encoding="unicode"),
        resources_dir=os.devnull,  # A link that is left may still be tried as a relative path.
        width=edge,
        height=edge,
        dpi=96,
        font_dirs=[str(files("font_source_sans_pro") / "files")],
        font_family=_FAMILY,
        serif_family=_FAMILY,
        sans_serif_family=_FAMILY,
    )
    image = Image.open(io.BytesIO(png))
    scale = _svg_width(root.get("width", ""), root.get("viewBox", ""), image.width) / image.width
    return Drawn(image, (round(scale * image.width), round(scale * image.height)))


def _svg_width(width: str, view_box: str, drawn: int) -> float:
    stated = _LENGTH.fullmatch(width) or _LENGTH.fullmatch("".join(view_box.replace(",", " ").split()[2:3]))
    return float(stated[1]) * _PIXELS_PER_UNIT[stated[2]] if stated else drawn
