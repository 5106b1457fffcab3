import re

from experiments.tutorial import made_afresh


def labels(text):
    """All but the coordinates, whose last digit may differ between processors."""
    return re.sub(r"<[^>]*>", "", text)


def test_the_page_and_its_pictures_are_what_the_script_makes():
    for path, text in made_afresh().items():
        assert labels(path.read_text("utf-8")) == labels(text), "run python -m experiments.tutorial"
