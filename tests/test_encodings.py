import pytest

from rollbook.encodings import text_of

NAMES = {
    "cp1251": ["Орк", "Чёрт", "Ёж", "Ян"],
    "cp1252": ["Größe", "Éowyn", "Conceição", "Väinämöinen"],
    "utf-8": ["🏮", "Ян"],
}


@pytest.mark.parametrize(("encoding", "name"), [(each, name) for each in NAMES for name in NAMES[each]])
def test_one_name_is_enough_to_tell_how_a_file_was_saved(encoding, name):
    text = f"name;life\r\nGoblin;7\r\n{name};20\r\n"
    assert text_of(text.encode(encoding)) == text
