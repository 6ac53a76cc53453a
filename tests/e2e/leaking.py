"""Looks for planted markers in everything that pa-report writes."""
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from reporting import Reporter

MARKER = re.compile(r"MARK[A-Z]+")
ENDINGS = ("xlsx", "html", "json", "csv", "txt", "svg", "png", "pdf")


def readable(path: Path) -> str:
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return "".join(book.read(name).decode() for name in book.namelist())
    if path.suffix != ".pdf":
        return path.read_text(errors="replace")
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF needs poppler")
    return "".join(subprocess.check_output(words, text=True) for words in (
        ["pdftotext", str(path), "-"], ["pdfinfo", str(path)]))


def everything(report: Reporter, *arguments: object, tables: tuple[str, ...] = ()) -> str:
    """Each format, each of the tables, and what goes to standard error."""
    names = [f"out.{ending}" for ending in ENDINGS]
    text = report.done(*(f"--output={name}" for name in names), *arguments).stderr
    text += "".join(readable(report.folder / name) for name in names)
    return text + "".join(report.done("--table", table, "--format", "csv", *arguments).stdout
                          for table in ("groups", "findings", *tables))


def markers(text: str) -> set[str]:
    return set(MARKER.findall(text))
