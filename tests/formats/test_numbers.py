import pytest

from network.formats.numbers import Numbers
from network.method.errors import InputError


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("1.500|2,5|3", "1500|2.5|3"),
        ("1,500|2.5", "1500|2.5"),
        ("1.500|2.5|3", "1.500|2.5|3"),
        ("1.500|2.250", "1.500|2.250"),
        ("1.234.567|1.500", "1234567|1500"),
        ("1 500|0,125|1e3|n/a", "1500|0.125|1e3|n/a"),
    ],
)
def test_a_column_says_how_its_numbers_are_written(column, expected):
    numbers = Numbers(column.split("|"))

    assert "|".join(numbers.plain(cell, "") for cell in column.split("|")) == expected


@pytest.mark.parametrize("column", ["1.500|2", "1,500|2", "1.500|2,5|2.5"])
def test_a_number_that_could_be_either_is_refused(column):
    with pytest.raises(InputError, match=r"line 2: “1.500” may be a thousand"):
        Numbers(column.split("|")).plain(column[:5], "line 2")
