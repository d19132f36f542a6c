"""Fixtures for all tests."""

import os
from pathlib import Path

import pytest

from schemas import parse_plan
from schemas.names import BML_NAMESPACE, FORM_NAMESPACE, FORM_TYPE


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["IMAGGEN_BML_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["IMAGGEN_BML_STATE"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def examples():
    return sorted((Path(__file__).parents[1] / "bml_examples").glob("*.xml"))


class Bml:
    """Short ways to write plans. A block's body begins on line 1."""

    @staticmethod
    def block(body, attributes='id="b"'):
        return f'<bml xmlns="{BML_NAMESPACE}" {attributes}>{body}</bml>'

    @staticmethod
    def gesture(attributes, hands, form=""):
        description = f'<form xmlns="{FORM_NAMESPACE}" {form}>{hands}</form>'
        lexeme = "" if "lexeme=" in attributes else 'lexeme="TRACE"'
        return f'<gesture {lexeme} {attributes}><description priority="1" type="{FORM_TYPE}">{description}</description></gesture>'  # noqa: E501

    @staticmethod
    def hand(*strokes, side="RIGHT", grip='shape="POINT"'):
        """Each stroke is its points, or all of its attributes."""
        elements = "".join(f"<stroke {s}/>" if "=" in s else f'<stroke points="{s}"/>' for s in strokes)
        return f'<hand side="{side}" {grip}>{elements}</hand>'

    def __call__(self, body):
        return parse_plan(body if body.startswith("<bml") else self.block(body))


@pytest.fixture(scope="session")
def bml():
    return Bml()
