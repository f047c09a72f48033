import re

import pytest

from rollbook.dice.doubts import doubts


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("2d6>=7", ["(2d6) >= 7", "(2d6>=7)"]),
        ("3d6<=12", ["(3d6) <= 12", "(3d6<=12)"]),
        ("5+d20>=15", ["(5 + 1d20) >= 15", "5 + (1d20>=15)"]),
        ("5+2d20kh1>=(@dc)", ["(5 + 2d20kh1) >= (@dc)", "5 + (2d20kh1>=(@dc))"]),
        ("3d6x10", ["3d6 * 10", "3d6!10"]),
        ("1d10x10", ["1d10 * 10", "1d10!10"]),
        ("d20cs>19+5", ["1d20 + 5", "(1d20>19) + 5"]),
        ("d66", ["d6 * 10 + d6", "d(66)"]),
        ("3#d666", ["d6 * 100 + d6 * 10 + d6", "d(666)"]),
        ("max(1, 2d6d8)", ["2d6 + 1d8", "2d6dl8"]),
        ("(10d10)>=6", ["10d10>=6"]),
        ("{2d6, 2d6}>=10", ["({2d6, 2d6}) >= 10"]),
    ],
)
def test_a_doubtful_expression_gets_a_spelling_for_each_reading_that_is_not_doubtful(typed, readings):
    [doubt] = doubts(typed)
    assert re.findall(r"write (.+?)\.", doubt.en) == readings
    assert all(each in doubt.ru and doubts(each) == [] for each in readings)


@pytest.mark.parametrize(
    "typed",
    [
        "6d10>=8",
        "d20>=15",
        "d20>=21",
        "2+6d10>=8",
        "d6>=5 + d8>=5",
        "6d10!cs>=8",
        "(2d6) >= 7",
        "3d6x",
        "4d6d1",
        "6#fire",
        "{d8, d6}kh >= 4",
    ],
)
def test_an_expression_that_is_right_as_typed_gets_no_warning(typed):
    assert doubts(typed) == []


def test_a_repeat_that_became_a_label_is_pointed_out():
    assert "is a label" in doubts("6#4d6k3 stats")[0].en
