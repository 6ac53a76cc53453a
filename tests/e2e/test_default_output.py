"""The default workbook replaces only what Cyclebook wrote."""
import shutil

import openpyxl
import pytest

from workbook import libreoffice_convert

pytest_plugins = ["reporting"]


@pytest.fixture
def book(report, repo, tmp_path):
    shutil.copy(repo / "fixtures/imported/table.csv", tmp_path / "counts.csv")
    report.done("counts.csv")
    return tmp_path / "counts.xlsx"


def workbooks(book):
    return sorted(path.name for path in book.parent.glob("*.xlsx"))


def edit(book):
    opened = openpyxl.load_workbook(book)
    opened.active["Z1"] = "my note"
    opened.save(book)


def save_in_libreoffice(book):
    shutil.move(libreoffice_convert([book], "xlsx", book.parent / "profile")[0], book)


@pytest.mark.parametrize("make_theirs", [
    edit, save_in_libreoffice, lambda book: openpyxl.Workbook().save(book),
    lambda book: book.write_text("Made by Cyclebook"), lambda book: book.write_text(""),
    lambda book: book.write_bytes(book.read_bytes()[:-30])])
def test_a_users_file_is_left_alone(report, book, make_theirs):
    make_theirs(book)
    theirs = book.read_bytes()
    for _ in range(2):
        said = report.done("counts.csv").stderr
        assert "counts.xlsx: it was left alone" in said and "wrote counts-report.xlsx" in said
    assert book.read_bytes() == theirs
    assert workbooks(book) == ["counts-report.xlsx", "counts.xlsx"]


def test_the_next_name_and_a_comparisons_are_as_safe(report, book):
    names = ["counts.xlsx", "counts-report.xlsx", "counts-vs-new.xlsx"]
    for name in names:
        book.with_name(name).write_text("mine")
    shutil.copy(book.with_suffix(".csv"), book.with_name("new.csv"))
    assert "wrote counts-report2.xlsx" in report.done("counts.csv").stderr
    assert "counts-vs-new-report.xlsx" in report.done("--compare", "counts.csv", "new.csv").stderr
    assert {book.with_name(name).read_text() for name in names} == {"mine"}


def test_our_own_workbook_and_a_named_one_are_replaced(report, book):
    before = book.stat().st_ino
    assert "left alone" not in report.done("counts.csv").stderr
    assert book.stat().st_ino != before
    book.write_text("mine")
    report.done("-o", "counts.xlsx", "counts.csv")
    assert workbooks(book) == ["counts.xlsx"] and "Summary" in openpyxl.load_workbook(book)
