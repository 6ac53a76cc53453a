"""Where the end-to-end tests find the programs, and a guard against unseen sanitizer reports."""
import os
import signal
from collections.abc import Iterator
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parents[2]
BUILD = REPO / os.environ.get("CYCLEBOOK_BUILD", "build")

# The sanitizers' own choice is 1, which is also what bad input must give.
SANITIZER_EXIT_STATUS = 99


def built(name: str) -> Path:
    path = BUILD / name
    if not path.exists():
        pytest.fail(f"{path} is not built; run `make test`, or set CYCLEBOOK_BUILD", pytrace=False)
    return path


@pytest.fixture(scope="session")
def repo() -> Path:
    return REPO


@pytest.fixture(scope="session")
def pa_collect() -> Path:
    return built("bin/pa-collect")


@pytest.fixture(scope="session")
def pa_report() -> Path:
    return built("bin/pa-report")


@pytest.fixture(scope="session")
def programs() -> Path:
    """The folder that holds NAME and NAME-static for each tests/programs/NAME.c."""
    return built("programs")


@pytest.fixture(scope="session")
def sanitizer_logs(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    folder = tmp_path_factory.mktemp("sanitizer")
    options = f"exitcode={SANITIZER_EXIT_STATUS}:log_path={folder}/report"
    with pytest.MonkeyPatch.context() as patch:
        for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
            patch.setenv(name, options, prepend=":")
        yield folder


@pytest.fixture(autouse=True)
def no_sanitizer_report(sanitizer_logs: Path) -> Iterator[None]:
    """Fails a test whose programs drew a report, even if it never looked at their status."""
    yield
    reports = ""
    for log in sanitizer_logs.iterdir():
        reports += log.read_text(errors="replace")
        log.unlink()
    if "ERROR: " in reports or "runtime error: " in reports:
        pytest.fail(reports, pytrace=False)


@pytest.fixture(autouse=True, scope="session")
def own_state(tmp_path_factory: pytest.TempPathFactory) -> None:
    """The collector's key stays out of the real home folder."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(autouse=True, scope="session")
def interruptible() -> None:
    """A shell's background job ignores Ctrl-C, and the programs under test would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
