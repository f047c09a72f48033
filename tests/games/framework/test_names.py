import unicodedata

import pytest

from rollbook.base.errors import InvalidInput
from rollbook.games.framework.names import did_you_mean, fold_name, refuse_twins, search_words


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("  SELF control ", "selfControl"),
        ("self_control", "self-control"),
        ("ЧУТЬЕ", "чутьё"),
        (unicodedata.normalize("NFD", "Тёмный бой"), "темный бой"),
        ("сила\N{NO-BREAK SPACE}воли", "Сила Воли"),
    ],
)
def test_names_match_whatever_their_case_form_or_joints(typed, meant):
    assert fold_name(typed) == fold_name(meant)


def test_short_i_is_a_letter_of_its_own():
    assert fold_name("бой") != fold_name("бои")


def test_the_nearest_name_is_offered_once_however_many_aliases_are_near():
    assert did_you_mean("Swrd", {"sword": "sword", "swords": "sword"}).en == "Did you mean sword?"


def test_with_nothing_near_the_first_dozen_names_are_offered():
    assert did_you_mean("zzz", {"axe": "axe", "bow": "bow"}).en == "Choose from axe, bow."
    assert did_you_mean("zzz", {str(n): str(n) for n in range(20)}).en.endswith("10, 11 and others.")
    assert did_you_mean("zzz", {}).en == "There are none."


def test_the_second_of_two_matching_names_is_the_one_at_fault():
    with pytest.raises(InvalidInput, match='"Long Bow" and "longBow"') as refusal:
        refuse_twins(["Long Bow", "axe", "longBow"], "weapons")
    assert refusal.value.field == "weapons.2.name"


@pytest.mark.parametrize("beside", ["", " ё"], ids=["alone", "beside an accent"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Мой «Топор» −2 мой", ["мой", "«топор»", "-2"]),
        ("Straße ﬁre", ["strasse", "fire"]),
        ("Café за\u0301мок мои\u0306", ["cafe", "замок", "мой"]),
        ("Ｄ６\tx⁻²", ["d6", "x-2"]),
    ],
)
def test_a_word_is_found_alike_whatever_else_its_text_holds(text, words, beside):
    assert search_words(text + beside) == words + ["е"] * bool(beside)
