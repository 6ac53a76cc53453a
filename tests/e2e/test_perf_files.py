"""perf stat's files: several of them as one run, and those that are cut, damaged or mixed."""
import pytest
from imported import part, read, read_paths, refusal, save
from perf_output import COUNTS, csv_line, json_line, plain_lines, stamp, text_block, text_line
from pytest import approx
from reporting import has_words

pytest_plugins = ["reporting"]


def test_a_block_without_its_elapsed_line_is_read_with_a_warning(report):
    result = read(
        report,
        text_block(plain_lines(COUNTS), elapsed=None)
        + "3 apples\n"
        + text_block(plain_lines(COUNTS)),
    )
    assert (result.numbers()["ipc"], result.numbers(run=2)["time"]) == (1.5, 2.5)
    assert not {"time", "mips", "event.apples"} & set(result.row())
    assert has_words(result.messages, "counts.txt:2", "lacks", "elapsed")


def test_files_are_passes_or_ranks_of_one_run(report):
    first = text_block(plain_lines(COUNTS))
    second = plain_lines({"branches": 200, "branch-misses": 5})
    files = {
        "job/a-rank0.txt": first,
        "job/a-rank1.txt": first.replace("1,234", "1,000"),
        "job/b-rank0.txt": text_block(second),
        "job/b-rank1.txt": text_block(second, elapsed=2.52),
        "slow.txt": text_block(second, elapsed=9.0),
        "other.txt": text_block(second, target="'./other'"),
    }
    save(report, files)
    expected = {"time": 2.5, "page_faults": 2234, "ipc": 1.5, "branch_miss_rate": 2.5}
    assert part(read_paths(report, "job").numbers(process="all"), expected) == approx(expected)
    assert has_words(
        report.refusal("job/a-rank0.txt", "slow.txt"), "different job", "9 s against 2.5 s"
    )
    assert has_words(report.refusal("job/a-rank0.txt", "other.txt"), "different job", "'other'")
    assert has_words(report.refusal("job/b-rank0.txt", "slow.txt"), "same events", "--compare")


def test_intervals_of_several_files_are_matched(report):
    files = {
        name: "".join(csv_line(value * end, event, before=(stamp(end + late),)) for end in (1, 2))
        for name, event, value, late in [
            ("a.csv", "cycles", 100, 0),
            ("b.csv", "instructions", 300, 0.001),
        ]
    }
    result = read_paths(report, *save(report, files))
    assert {key[4] for key in result.rows} == {"all", "1", "2"}
    assert result.numbers(interval=2)["ipc"] == 3


BLOCK = text_block(plain_lines(COUNTS)).splitlines(keepends=True)
CSV = [csv_line(value, event) for event, value in COUNTS.items()]
MIXED = ["interleaved", "ranks"]


@pytest.mark.parametrize(
    "text, words",
    [
        ("".join(line + line for line in BLOCK), [":4:", *MIXED]),
        ("".join(BLOCK[:5] + BLOCK + BLOCK[5:]), MIXED),
        ("".join(f"[1,0]<stderr>:{line}" for line in BLOCK), [":2:", "rank's label"]),
        (
            "".join(BLOCK).replace("6,001,500,000", "6,001,500,000      6,001,500,000"),
            [":6:", *MIXED],
        ),
        ("".join(BLOCK).replace("6,001,500,000", "6,001,500,00"), [":6:", "damaged"]),
        ("".join(line + line for line in CSV), MIXED),
        (
            "".join(
                csv_line(9, "cycles", before=(stamp(end),)) for end in (1.001, 1.002, 2.001, 2.002)
            ),
            [":2:", *MIXED],
        ),
        (
            "".join(csv_line(9, "cycles", before=(stamp(end),)) for end in (1.001, 2.002, 2.001)),
            [":3:", *MIXED],
        ),
        ("".join(CSV)[:-24], [":4:", "cut short"]),
        ("".join(CSV).replace("1234", "-1234"), [":2:", "damaged"]),
        ("".join(CSV).replace("2000.50", "NaN"), [":1:", "damaged"]),
        (json_line(5, "cycles") + json_line(5, "instructions")[:60], [":2:", "cut short"]),
        (text_block(text_line(10**20, "cycles")), [":4:", "64 bits"]),
        (
            text_block("   insn per cycle   branch-misses of all branches\n   1.50\n"),
            ["--metric-only"],
        ),
        (csv_line("<not supported>", "cycles"), ["not supported", "PMU"]),
    ],
    ids=[
        "lines",
        "blocks",
        "labels",
        "torn",
        "short-group",
        "csv",
        "bunched",
        "back",
        "cut-csv",
        "negative",
        "first",
        "cut-json",
        "huge",
        "metric-only",
        "nothing",
    ],
)
def test_refusals_name_the_cause(report, text, words):
    message = refusal(report, text)
    assert has_words(message, "counts.txt", *words), message
