"""The judge is asked about whole things only, and its answers are counted fairly."""

from click.testing import CliRunner

from benchmarks.judge import chosen, main


def annotation(noun, image, x0, y0, x1, y1):
    return {
        "id": noun,
        "noun": noun,
        "image_id": image,
        "size": (300, 300),
        "bbox": (x0, y0, x1 - x0, y1 - y0),
        "area": (x1 - x0) * (y1 - y0),
        "segmentation": [[x0, y0, x1, y0, x1, y1, x0, y1]],
    }


def test_what_is_small_cut_off_or_hidden_is_not_asked_about():
    things = [
        annotation("cup", 1, 50, 50, 150, 150),
        annotation("dining table", 1, 0, 100, 299, 299),
        annotation("spoon", 2, 50, 50, 70, 70),
        annotation("sink", 3, 50, 50, 150, 150),
        annotation("person", 3, 120, 20, 250, 250),
    ]
    scenes = chosen(dict(enumerate(things)), ["cup", "dining table", "spoon", "sink"], count=4, seed=0, asked=set())
    assert [scene.nouns for scene in scenes] == [["cup", "dining table"]]


def test_a_wrong_or_missing_answer_is_an_error(tmp_path):
    (tmp_path / "key.tsv").write_text("1\tcup\n2\thot dog\n3\tbus\n")
    (tmp_path / "answers.tsv").write_text("number\tname\n1\tbowl\n2\tHot dog \n")
    result = CliRunner().invoke(main, ["score", str(tmp_path / "answers.tsv"), str(tmp_path / "key.tsv")])
    assert "2 errors in 3" in result.output
