"""Characters of other sizes and units."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from realizer.export.greta_character import Character
from schemas import InputError

BONES = {
    "shoulder": ("HumanoidRoot", 16, 45, 0),
    "elbow": ("shoulder", 1, -28, -3),
    "wrist": ("elbow", 0, -24, 1),
    "middle1": ("wrist", 0, -8, 0),
    "index2": ("wrist", 0, -12, 3),
    "index3": ("index2", 0, -2, 0),
}


def skeleton(unit):
    bones, links = '<bone name="HumanoidRoot"><position x="0" y="1" z="0"/></bone>', ""
    for side, sign in (("l_", 1), ("r_", -1)):
        for name, (parent, x, y, z) in BONES.items():
            bones += f'<bone name="{side}{name}"><position x="{sign * x * unit}" y="{y * unit}" z="{z * unit}"/></bone>'
            links += f'<boneparent bone="{side}{name}" parent="{side * (parent in BONES)}{parent}"/>'
    return f"<skeleton><bones>{bones}</bones><bonehierarchy>{links}</bonehierarchy></skeleton>"


@pytest.fixture
def ini(tmp_path):
    folder = tmp_path / "bin/Common/Data/characters"
    folder.mkdir(parents=True)
    (folder / "default.ini").write_text("IK_SKELETON = ./skeleton.xml\nGESTUARY = ./default.xml")
    (folder / "Ann.ini").write_bytes(b"; Ann\xe9e\r\ngestuary = .\\ann.xml\r\n")
    (tmp_path / "bin/ann.xml").write_text("<gestuary/>")
    (tmp_path / "bin/skeleton.xml").write_text(skeleton(0.01))
    return folder / "Ann.ini"


def test_a_character_has_its_own_files_or_else_the_default_ones(ini, tmp_path):
    character = Character.from_file(ini)
    assert character.gestuary == tmp_path / "bin/ann.xml"
    assert character.arms["RIGHT"].shoulder == pytest.approx([-0.16, 1.45, 0])
    assert character.in_gestuary("RIGHT", np.array([-0.26, 1.17, 0.26])) == pytest.approx([0.5, 0, 0.5], abs=0.01)


@pytest.mark.parametrize(
    ("unit", "wrists"),
    [(1, [[-8.62, -7.48, 27.86], [13.92, 11.54, 31.89]]), (0.01, [[-6.91, -0.89, 22.72], [10.88, 12.55, 22.94]])],
)
def test_the_model_of_the_arm_agrees_with_greta(tmp_path, unit, wrists):
    """The wrists, in centimetres from the shoulder, were found by Greta's own realizer with this skeleton."""
    (tmp_path / "skeleton.xml").write_text(skeleton(unit))
    arm = Character.from_file(tmp_path / "skeleton.xml").arms["LEFT"]
    targets = arm.shoulder + unit * np.array([[-10, -10, 30], [15, 10, 35]])
    assert (arm.wrists_for(targets) - arm.shoulder) / unit == pytest.approx(np.array(wrists), abs=0.1)


@pytest.mark.parametrize("unit", [1, 0.5, 0.01])
def test_targets_bring_the_wrist_to_where_it_is_wanted(tmp_path, unit):
    (tmp_path / "skeleton.xml").write_text(skeleton(unit))
    arm = Character.from_file(tmp_path / "skeleton.xml").arms["LEFT"]
    wanted = arm.shoulder + unit * np.random.default_rng(0).uniform((-20, -25, 20), (20, 15, 35), (60, 3))
    assert np.linalg.norm(arm.wrists_for(arm.targets_for(wanted)) - wanted, axis=1).max() < 1.5 * unit


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name="l_elbow"', 'name="elbow"', "no bone l_elbow"),
        ('y="-28"', 'y="far"', "not three numbers"),
        ('parent="HumanoidRoot"', 'parent="l_wrist"', "a way to the root"),
    ],
)
def test_a_bad_skeleton_is_named(tmp_path, old, new, message):
    (tmp_path / "skeleton.xml").write_text(skeleton(1).replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        Character.from_file(tmp_path / "skeleton.xml")


def test_a_hand_tilts_just_enough_for_its_fingertip_to_reach():
    arm = Character.camille().arms["LEFT"]
    hands = np.array([[0.0, 0, 18]] * 2)
    wrists = arm.shoulder + np.array([[0, -20, 30], [0, -52, 28]])
    tilts = Rotation.from_rotvec(arm.tilts_to_reach(wrists, hands))
    reaches = np.linalg.norm(wrists + hands - tilts.apply(hands) - arm.shoulder, axis=1)
    assert tilts.magnitude()[0] == 0
    assert reaches[1] == pytest.approx(0.965 * arm.length)
