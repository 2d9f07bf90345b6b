"""A second file gets the first one's columns, or is refused by name. Nothing ever shifts."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from numpy import nan
from numpy.testing import assert_array_equal

FIRST = "age,site,y\n50,breast,a\n61,liver,b\n47,lung,a\n55,adrenal,b\n58,liver,a\n49,lung,b\n"


@pytest.mark.parametrize(
    ("second", "y"),
    [
        ("age,site,y\n40,lung,b\n41,breast,a\n", ["b", "a"]),
        ("Y;Site;Age\nb;lung;40\na;breast;41\n", ["b", "a"]),
        ("Ward 3\n\nsite,note,age\nlung,x,40\nbreast,z,41\n", None),
        ("age,site,y\n40,lung,\n41,breast,?\n", None),
        ("40,lung,b\n41,breast,a\n", ["b", "a"]),
        ("40,lung\n41,breast\n", None),
    ],
)
def test_columns_are_matched_however_they_come(read, second, y):
    first = read(FIRST)
    header = {} if "site" in second.lower() else {"header": False}
    table = read(second, like=first, **header)
    assert table.names == first.names
    assert table.X.tolist() == [[40, 0, 0, 0, 1], [41, 0, 1, 0, 0]]
    assert (table.y if table.y is None else table.y.tolist()) == y
    assert ("'note'" in " ".join(table.notes)) == ("note" in second)


def test_an_unseen_category_is_noted_and_shifts_nothing(read):
    table = read("age,site,y\n40,uterus,a\n41,liver,b\n", like=read(FIRST))
    assert table.X.tolist() == [[40, 0, 0, 0, 0], [41, 0, 0, 1, 0]]
    assert any("never had 'uterus'" in note for note in table.notes)
    two = read("x,y\nred,a\nblue,b\nred,b\n", header=True)
    assert_array_equal(read("x,y\ngreen,a\nred,b\n", like=two).X[:, 0], [nan, 1])


@pytest.mark.parametrize(
    ("second", "options", "cause"),
    [
        ("site,y\nlung,a\n", {}, "lacks the first file's 'age'"),
        ("age,site,y\nold,lung,a\n", {}, "'old' stands among numbers"),
        ("40,lung,a,7\n", {"header": False}, "4 columns and the first file had 3"),
        (FIRST, {"label": "site"}, "contradicts like="),
    ],
)
def test_what_cannot_be_matched_is_refused_by_name(read, second, options, cause):
    first = read(FIRST)
    with pytest.raises(ValueError, match=cause):
        read(second, like=first, **options)


def test_the_first_files_marks_and_order_of_dates_carry_over(read):
    first = read("x;d;y\n1,5;13/02/2024;a\n-999;01/03/2024;b\n", missing=-999)
    table = read("x;d;y\n1,234;01/03/2024;a\n-999;01/03/2024;b\n", like=first)
    assert_array_equal(table.X, [[1.234, first.X[1, 1]], [nan, first.X[1, 1]]])


def test_a_libsvm_pair_shares_its_indices(read):
    first = read("1 1:1 3:2\n-1 2:5 3:1\n")
    table = read("-1 2:7\n1 1:1 9:4\n", like=first)
    assert table.X.tolist() == [[0, 7, 0], [1, 0, 0]] and "'9'" in " ".join(table.notes)
    assert read("3:4\n1:2\n", like=first).y is None


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.permutations(range(3)), st.lists(st.integers(0, 5), min_size=1, max_size=6))
def test_any_rows_of_the_first_file_in_any_order_of_columns_come_back(read, order, rows):
    first, (header, *body) = read(FIRST), (line.split(",") for line in FIRST.split())
    lines = [",".join(np.take(cells, order)) for cells in (header, *(body[i] for i in rows))]
    table = read("\n".join(lines), like=first)
    assert_array_equal(table.X, first.X[rows])
    assert_array_equal(table.y, first.y[rows])


def test_spellings_of_one_category_are_matched(read):
    frame = pd.DataFrame({"smoker": [True, False] * 9, "sick": [True, False] * 9})
    frame.to_excel(book := io.BytesIO(), index=False)
    table = read("smoker,sick\nFALSE,FALSE\nTRUE,TRUE\n", like=read(book.getvalue()))
    assert (table.X.tolist(), table.y.tolist()) == ([[0], [1]], ["False", "True"])
    zones = read("zone,y\n1,a\n2,b\n3,a\n", categorical="zone")
    assert read("zone\n3.0\n1.0\n", like=zones).X.tolist() == [[0, 0, 1], [1, 0, 0]]
    with pytest.raises(ValueError, match="'3.10' and '3.1' may be one value or two"):
        read("v,y\n3.10,a\n", like=read("v,y\n3.1,a\n3.9,b\n", categorical="v"))


@pytest.mark.parametrize("units", [("%", ""), ("", "%"), (" kg", " lb")])
def test_another_unit_is_asked_about(read, units):
    first, second = (f"x,y\n10{unit},a\n11{unit},b\n" for unit in units)
    with pytest.raises(ValueError, match="column 'x': .* has another unit than the first file"):
        read(second, like=read(first))


@pytest.mark.parametrize("second", ["kg;kind\n2,5;a\n3,5;b\n", "kg\n2,5\n3,5\n", "2,5\n3,5\n"])
def test_a_decimal_comma_is_no_separator(read, second):
    assert read(second, like=read("kg;kind\n1,5;a\n4,5;b\n")).X.tolist() == [[2.5], [3.5]]


def test_a_lost_column_shifts_nothing(read):
    with pytest.raises(ValueError, match="its last could be the label or a feature"):
        read("1.5,0\n2.5,1\n" * 3, like=read("1.5,7,0\n2.5,9,1\n"))
