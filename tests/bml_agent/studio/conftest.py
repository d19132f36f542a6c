import json
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from bml_agent.studio.session import Session
from realizer import Realizer

PLAN = """\
<?xml version="1.0"?>
<!-- A <gesture id="g1"> in a comment is no gesture. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:my="urn:mine" id="b1">
\t<speech id="s1">
\t\t<text>The café &amp; its <!-- old -->roof look <sync id="roof"/>like this, and the door
\t\t\tover there is <sync id='door' />very wide.</text>
\t</speech>
\t<my:note id="n1" says="a > b"><![CDATA[ <stroke points="1,2,3"/> ]]></my:note>
\t<!-- The roof: <img src=x> -->
\t<gesture id="g1"   lexeme='TRACE'
\t         strokeStart="s1:roof">
\t\t<description priority="1" type="application/x-gesture-form+xml">
\t\t\t<form xmlns="urn:imaggen-bml:form:1">
\t\t\t\t<hand side="RIGHT" shape="POINT">
\t\t\t\t\t<stroke points="-10.0, 5, 42   -30,-15,42
\t\t\t\t\t                10,-15,42   -10.0,5,42"/>
\t\t\t\t</hand>
\t\t\t</form>
\t\t</description>
\t</gesture>
\t<required><gesture id="g2" lexeme="SIZE" strokeStart="s1:door+0.1"/></required>
</bml>
"""


class Studio:
    """A session on a file, used as the page uses it."""

    def __init__(self, path, realizer, **planner_settings):
        self.path, self.session = path, Session(path, planner_settings=planner_settings)
        self.session.realizer = realizer

    def save(self, content):
        self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.session.follow()
        return self

    @property
    def text(self):
        return self.path.read_bytes().decode()

    @property
    def state(self):
        self.session.update()
        return json.loads(self.session.next_state("", 0))

    def edit(self, action, **arguments):
        return self.session.edit(self.state["revision"], action, arguments)

    def word(self, text):
        """The arguments that name it in an edit."""
        word = next(word for word in self.state["take"]["words"] if word["text"] == text)
        return {"speech_id": word["speech"], "offset": word["offset"]}

    def example(self, number):
        return self.save(next((Path(__file__).parents[3] / "bml_examples").glob(f"{number:02}_*")).read_bytes())

    def event(self, id):
        return next(event for event in self.state["take"]["events"] if event["id"] == id)

    def move(self, id, text):
        """Move a gesture to a word, and return how long after the word its stroke then starts."""
        index, word = next((i, word) for i, word in enumerate(self.state["take"]["words"]) if word["text"] == text)
        self.edit("word", id=id, speech_id=word["speech"], offset=word["offset"])
        return self.event(id)["times"]["strokeStart"] - self.state["take"]["words"][index]["start"]


@pytest.fixture(scope="session")
def studio_realizer():
    return Realizer()


@pytest.fixture
def studio(studio_realizer, tmp_path):
    (tmp_path / "plan.xml").write_text(PLAN, encoding="utf-8")
    return Studio(tmp_path / "plan.xml", studio_realizer)


@pytest.fixture
def new_studio(studio_realizer, tmp_path):
    return Studio(tmp_path / "new.xml", studio_realizer)


@pytest.fixture
def presenter(studio_realizer, tmp_path):
    return Studio(tmp_path / "new.xml", studio_realizer, screen="right")


@pytest.fixture
def house(tmp_path):
    """A picture with a red roof within the box 100,40,300,140."""
    image = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(image).polygon([(200, 40), (300, 140), (100, 140)], fill="firebrick")
    ImageDraw.Draw(image).rectangle((120, 140, 280, 270), fill="tan")
    (tmp_path / "photos").mkdir()
    image.save(path := tmp_path / "photos" / "house.png")
    return path
