"""Plain tables of counts."""
import pytest
from imported import part, read, read_paths, refusal, save
from pytest import approx
from reporting import has_words

pytest_plugins = ["reporting"]

WIDE = "thread,time,cycles,instructions,my event\n0,2.5,4000,8000,7\n1,2,6000,2000,0\n"
SHAPES = {
    "wide": WIDE,
    "saved": 'Solver counts;;\n\n;Thread ID;Time (ms);"cycles:u";PAPI_TOT_INS;my event;IPC;host\n'
    "0;Thread 0;2500,0;4.000;8000;7;2,1;n1\n1;Thread 1;2000;6.000;2000;0;0,33;n1\n"
    "2;Total;4500;10000;10000;7;1,5;n1\n",
    "long": "thread,event,count,time\n1,cycles,6000,2\n0,cycles,4000,2.5\n0,instructions,8000,2.5\n"
    "1,instructions,2000,2\n0,my event,7,2.5\n1,my event,0,2\n",
    "turned": "event\tt0\tt1\nelapsed_ns\t2500000000\t2000000000\n"
    "cycles\t4000\t6000\ninstructions\t8000\t2000\nmy event\t7\t0\n",
    "markdown": "| thread | time | cycles | instructions | my event |\n|---|---|---|---|---|\n"
    "| main | 2.5 | 4,000 | 8,000 | 7 |\n| other | 2 | 6,000 | 2,000 | 0 |\n",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_values(report, shape):
    result = read(report, SHAPES[shape])
    expected = {"time": 2.5, "cycles": 10000, "ipc": 1, "event.my event": 7}
    assert part(result.numbers(), expected) == expected
    assert result.threads() == {"0", "1"}
    assert (
        result.numbers(0)["ipc"],
        result.numbers(1)["time"],
        result.numbers(1)["event.my event"],
    ) == (2, 2, 0)
    assert "load_balance" not in result.row()
    assert ("'IPC' is left out" in result.messages) == (shape == "saved")


def test_blanks_may_part_the_columns_and_rows_need_no_thread(report):
    result = read(
        report,
        "  region   seconds  cycles  instructions\n  setup      0.5      100           150\n",
    )
    assert (result.numbers(region="setup")["ipc"], result.threads()) == (1.5, set())


def test_names_and_values_are_enough(report):
    assert read(report, "name,value\ncycles,400\ninstructions,100\n").numbers()["ipc"] == 0.25


def test_runs_passes_regions_ranks_and_intervals(report):
    rows = [
        f"{run},{number},solve,{rank},4,{end},{event},{value * end * size}\n"
        for run, size in [("before", 1), ("after", 2)]
        for rank in (0, 1)
        for end in (1, 3)
        for number, event, value in [
            (1, "cycles", 100),
            (1, "instructions", 200),
            (2, "cycles", 104),
            (2, "stalled-cycles-backend", 26),
        ]
    ]
    result = read(report, "run,pass,region,rank,cpu,interval,event,value\n" + "".join(rows))
    expected = {"time": 3, "cycles": 800, "ipc": 2, "stall.backend": 25}
    assert part(result.numbers(region="solve", process="all"), expected) == approx(expected)
    late = result.numbers(4, run=2, region="solve", process=1, interval=3)
    assert (late["time"], late["cycles"]) == (2, 600)


def test_the_sample_in_the_manual(report, repo):
    result = read_paths(report, str(repo / "fixtures/imported/table.csv"))
    assert [result.numbers(thread, region="solve")["ipc"] for thread in (0, 1, "all")] == [
        2,
        1,
        1.5,
    ]


def test_an_empty_cell_is_not_zero(report):
    result = read(
        report,
        "thread,cycles,instructions,branches\n0,100,,<not supported>\n1,100,50,<not supported>\n",
    )
    assert ["instructions" in result.row(thread) for thread in (0, 1, "all")] == [
        False,
        True,
        False,
    ]
    assert has_words(result.messages, "not supported", "branches")


def test_tables_in_a_folder_count_only_without_other_counter_files(report, repo):
    save(
        report,
        {
            "tables/a.csv": WIDE,
            "tables/b.csv": "thread,branches,branch-misses\n0,100,1\n1,100,5\n",
            "mixed/notes.csv": WIDE,
            "mixed/pa1.csv": (repo / "fixtures/stencil/pa1.csv").read_text(),
        },
    )
    for _ in range(2):  # its own output is no input, and may be replaced
        report.done("-o", "tables/values.csv", "tables")
    assert part(read_paths(report, "tables").numbers(), {"ipc": 0, "branch_miss_rate": 0}) == {
        "ipc": 1,
        "branch_miss_rate": 3,
    }
    assert "notes.csv was left out" in read_paths(report, "mixed").messages
    assert report.run("-o", "tables/a.csv", "tables").returncode != 0
    assert (report.folder / "tables/a.csv").read_text() == WIDE


@pytest.mark.parametrize(
    "text, words",
    [
        (WIDE.replace("6000", "-6000"), [":3:", "cycles", "negative"]),
        (WIDE.replace("6000", "60.5"), [":3:", "not a whole number"]),
        (WIDE.replace("6000", "many"), [":3:", "not a number"]),
        (WIDE.replace("\n1,", "\n0,"), [":3:", "second value"]),
        (WIDE.replace("\n1,", "\n,"), [":3:", "names no thread"]),
        (WIDE[:-8], [":3:", "cut short"]),
        ('thread,time (ms),cycles\n0,"1,234",5\n', [":2:", "decimal comma or a digit group"]),
        ("thread,cycles\n", ["no counts"]),
    ],
    ids=["negative", "fraction", "word", "twice", "nameless", "cut", "ambiguous", "empty"],
)
def test_refusals_name_the_cause(report, text, words):
    message = refusal(report, text)
    assert has_words(message, "counts.txt", *words), message


@pytest.mark.parametrize(
    "text, time, faults",
    [
        ("thread,time,cycles,page-faults\n0,2.000,6000000.000,12.000\n", 2, 12),
        ("thread,time,cycles,page-faults\n0,2.000,6000000,12.000\n", 2, 12),
        ("thread;time;cycles;page-faults\n0;2,000;6000000,000;12,000\n", 2, 12),
        ("thread;time (ms);cycles;page-faults\n0;2.500;6.000.000.000;12.000\n", 2.5, 12000),
        ("thread;time (ms);cycles;page-faults\n0;2,500;6.000.000.000;12.000\n", 0.0025, 12000),
        ("thread;time;cycles;page-faults\n0;1,250;6,000,000,000;12,000\n", 1250, 12000),
        ("thread;time;cycles;page-faults\n0;1.250,5;12.34.567;12.000\n", 1250.5, 12000),
        ("thread,time,cycles,page-faults\n0,2,600,12.000\n", 2, 12000),
    ],
)
def test_the_decimal_mark_is_decided_once_for_the_file(report, text, time, faults):
    numbers = read(report, text).numbers()
    assert (numbers["time"], numbers["page_faults"]) == (approx(time), faults)


@pytest.mark.parametrize(
    "row, cause", [("2.500;600.000", "no other number"), ("2.5;12.000\n1;2,5;7", "both")]
)
def test_a_mark_that_the_file_leaves_open_is_refused(report, row, cause):
    message = refusal(report, f"thread;time (ms);cycles\n0;{row}\n")
    assert has_words(message, ":2:", "decimal mark or a digit group", cause)


def test_threads_that_were_saved_with_decimals(report):
    result = read(report, "thread,cycles\n0.000,6000000.000\n1.000,12.000\n")
    assert result.numbers(1)["cycles"] == 12


def test_ratios_with_three_decimals_are_no_counts(report):
    result = read(report, "thread,time,cycles,IPC\n0,2.5,4000,1.234\n")
    assert "'IPC' is left out" in result.messages


@pytest.mark.parametrize(
    "heading, rows, total",
    [
        ("region,time,cycles", "a,1,10\nb,2,20\n", "Total,3,30\n"),
        ("region,thread,cycles", "a,0,10\nb,0,20\n", "TOTAL,0,30\n"),
        ("run,thread,cycles", "1,0,10\n1,1,20\n", "Total,,30\n"),
        ("pass,event,count", "1,cycles,10\n1,branches,20\n", "Grand Total,cycles,10\n"),
        ("host,thread,cycles", "n1,0,10\nn1,1,20\n", "Total,,30\n"),
    ],
)
def test_a_row_of_totals_changes_nothing(report, heading, rows, total):
    expected = read(report, f"{heading}\n{rows}").rows
    assert read(report, f"{heading}\n{rows}{total}").rows == expected


def test_a_lone_total_is_the_whole_program_and_sum_may_be_a_region(report):
    assert read(report, "region,cycles\nTotal,30\n").numbers(region="all")["cycles"] == 30
    assert read(report, "region,cycles\nsum,30\nmax,5\n").numbers(region="sum")["cycles"] == 30


@pytest.mark.parametrize("shape", ["wide", "long", "turned"])
def test_a_column_of_notes_changes_nothing(report, shape):
    delimiter = "\t" if shape == "turned" else ","
    heading, *rows = SHAPES[shape].splitlines()
    noted = f"{heading}{delimiter}note\n" + "".join(
        f"{row}{delimiter}{7 if i == 2 else 'checked'}\n" for i, row in enumerate(rows)
    )
    assert read(report, noted).rows == read(report, SHAPES[shape]).rows
