"""Every run gets the same standard input, and what follows finds it as one run would leave it."""
import os
import pty
import random
import resource
import shlex
import socket
import subprocess
import termios

import pytest

from collecting import PATIENCE_S
from collecting import collect_fixture  # noqa: F401

TWICE = ("--repeat", "2")
NUMBERS = "".join(f"{number}\n" for number in range(200_000))


def socket_pair():
    return [end.detach() for end in socket.socketpair()]


either_stream = pytest.mark.parametrize("pair", [os.pipe, socket_pair], ids=["pipe", "socket"])


def shell(collect, script, *guard, status=0):
    """`twice` in the script measures a command."""
    words = shlex.join(map(str, collect.command(TWICE)))
    result = subprocess.run([*guard, "bash", "-c", f'twice() {{ {words} "$@"; }}; {script}'],
                            cwd=collect.cwd, stdin=subprocess.DEVNULL, capture_output=True,
                            text=True, timeout=PATIENCE_S)
    assert result.returncode == status, result.stderr
    return result


def test_single_pass_gets_the_descriptor_itself(collect):
    reading, writing = os.pipe()
    name = os.readlink(f"/proc/self/fd/{reading}")
    assert collect("readlink", "/proc/self/fd/0", stdin=reading).stdout.strip() == name
    os.close(reading)
    os.close(writing)


def test_each_pass_reads_a_file_from_the_same_place(collect):
    (collect.cwd / "input").write_text("skipped\nwanted\n")
    with open(collect.cwd / "input", "rb", buffering=0) as file:
        file.seek(len("skipped\n"))
        assert collect("--repeat", "3", "cat", stdin=file).stdout == 3 * "wanted\n"


def test_file_is_left_where_the_first_run_left_it(collect):
    (collect.cwd / "input").write_text("a\nb\nc\n")
    script = "{ twice sh -c '[ -e seen ] || read a; touch seen'; cat; } < input"
    assert shell(collect, script).stdout == "b\nc\n"


def test_each_pass_gets_all_of_a_large_pipe(collect):
    result = collect("--repeat", "3", "--before-pass", "cat >/dev/null", "cat", input=NUMBERS)
    assert result.stdout == 3 * NUMBERS
    assert len(collect.contents()) == 6


def test_later_pass_may_read_further_than_the_first(collect):
    script = "if [ -e seen ]; then cat; else touch seen; head -c 70001 >/dev/null; fi"
    assert collect(*TWICE, "sh", "-c", script, input=NUMBERS).stdout == NUMBERS


def test_loop_keeps_the_lines_that_the_program_does_not_read(collect):
    script = r"printf 'a\nb\nc\n' | while read x; do echo $x; twice true; rm -r run; done"
    assert shell(collect, script).stdout == "a\nb\nc\n"


@either_stream
@pytest.mark.parametrize("wanted", [0, 1, 4097, 300_001])
@pytest.mark.parametrize("block", ["7", "64k"])
def test_only_what_the_program_read_is_taken(collect, pair, wanted, block):
    text = random.Random(1).randbytes(200_000).hex()
    (collect.cwd / "input").write_text(text)
    reading, writing = pair()
    with subprocess.Popen(["dd", "if=input", f"bs={block}", "status=none"], cwd=collect.cwd,
                          stdout=writing), open(reading) as rest:
        os.close(writing)
        assert collect(*TWICE, "head", f"-c{wanted}", stdin=rest).stdout == 2 * text[:wanted]
        assert rest.read() == text[wanted:]


@either_stream
def test_end_of_a_stream_is_passed_on(collect, pair):
    reading, writing = pair()
    os.write(writing, b"all of it")
    os.close(writing)
    assert collect(*TWICE, "cat", stdin=reading).stdout == 2 * "all of it"
    os.close(reading)


@either_stream
def test_input_that_never_ends_is_not_waited_for(collect, pair):
    reading, writing = pair()
    os.write(writing, b"sent once\n")
    assert collect("--repeat", "3", "head", "-n1", stdin=reading).stdout == 3 * "sent once\n"
    os.close(reading)
    os.close(writing)


def test_program_may_be_asked_one_line_at_a_time(collect):
    with collect.start(*TWICE, "cat") as process:
        for line in ("one\n", "two\n", "three\n"):
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.readline() == line
        assert process.communicate()[0] == "one\ntwo\nthree\n"


def test_datagram_socket_is_refused(collect):
    reading, writing = socket.socketpair(type=socket.SOCK_DGRAM)
    with reading, writing:
        result = collect(*TWICE, "echo", "ran", stdin=reading, status=125)
    assert "standard input cannot be replayed" in result.stderr and result.stdout == ""
    assert not collect.folder.exists()


def test_every_run_has_the_terminal_itself(collect):
    controller, terminal = pty.openpty()
    script = "stty -echo; tty; read secret; stty echo; echo ${#secret}"
    with collect.start(*TWICE, "sh", "-c", script, stdin=terminal) as process:
        for typed in ("first-secret", "second"):
            assert process.stdout.readline().strip() == os.ttyname(terminal)
            assert not termios.tcgetattr(terminal)[3] & termios.ECHO
            os.write(controller, f"{typed}\n".encode())
            assert int(process.stdout.readline()) == len(typed)
        assert process.communicate()[1].count("reads the terminal itself") == 1
    assert not any(b"first-secret" in content for content in collect.contents().values())
    os.close(controller)
    os.close(terminal)


def assert_stopped_after_one_run(result, length):
    assert result.stdout.split()[0] == str(length)
    assert result.stderr.count("hook\n") == 1
    assert "the copy of standard input could not be kept" in result.stderr
    assert "--resume -o run < FILE" in result.stderr


def test_lost_copy_keeps_the_running_pass_and_stops_before_the_next(collect):
    words = (*TWICE, "--before-pass", "echo hook", "wc", "-c")
    result = collect(*words, input=NUMBERS, status=125,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5)))
    assert_stopped_after_one_run(result, len(NUMBERS))
    assert collect.statuses() == {1: "complete"}
    (collect.cwd / "input").write_text(NUMBERS)
    with open(collect.cwd / "input") as file:
        assert int(collect("--resume", *words, stdin=file).stdout) == len(NUMBERS)


@pytest.mark.parametrize("length", [255 << 10, 5 << 20], ids=["would just fit", "too large"])
def test_copy_leaves_room_for_the_pass_on_a_small_disk(collect, length):
    guard = ["unshare", "--map-root-user", "--mount"]
    mount = "mount -t tmpfs -o size=256k none small"
    (collect.cwd / "small").mkdir()
    if subprocess.run([*guard, *mount.split()], cwd=collect.cwd).returncode != 0:
        pytest.skip("this user cannot mount a small disk")
    result = shell(collect, f"{mount}; cd small; head -c {length} /dev/zero | "
                   "twice --before-pass 'echo hook' wc -c; echo $?; ls run", *guard)
    assert_stopped_after_one_run(result, length)
    assert result.stdout.split()[1:] == ["125", "pass01-rank0.counts.csv", "pass01-rank0.info.csv"]


@pytest.mark.parametrize("words, kind", [
    ("<(echo)", "pipe"), (">(cat)", "pipe"), ("/dev/fd/7 7< <(echo)", "pipe"),
    ("/dev/fd/7 < <(echo) 7<&0", "pipe"), ("fifo", "FIFO"), ("link", "FIFO"),
    ("--in=fifo", "FIFO"), ("if=fifo", "FIFO"), ("-ififo", "FIFO"), ("plain,fifo", "FIFO"),
    ("fifo <> fifo", "FIFO"), ("socket", "socket")])
def test_stream_in_the_arguments_is_refused_before_anything_runs(collect, words, kind):
    os.mkfifo(collect.cwd / "fifo")
    os.mknod(collect.cwd / "socket", 0o140600)
    (collect.cwd / "link").symlink_to("fifo")
    result = shell(collect, f"twice echo {words}", status=125)
    assert f"is a {kind}, which cannot be replayed" in result.stderr and result.stdout == ""
    assert not collect.folder.exists()


@pytest.mark.parametrize("name", ["/dev/stdin", "/dev/fd/0", "link"])
def test_standard_streams_may_be_named(collect, name):
    (collect.cwd / "link").symlink_to("/dev/stdin")
    assert collect(*TWICE, "dd", f"if={name}", "of=/dev/stdout", input="text").stdout == 2 * "text"


def test_before_pass_may_feed_a_fifo_but_not_a_pipe(collect):
    os.mkfifo(collect.cwd / "fifo")
    assert collect(*TWICE, "--before-pass", "echo fed > fifo &", "cat", "fifo").stdout == \
        2 * "fed\n"
    result = shell(collect, "rm -r run; twice --before-pass true cat <(echo)", status=125)
    assert "is a pipe" in result.stderr


def test_single_run_may_read_a_fifo(collect):
    os.mkfifo(collect.cwd / "fifo")
    with subprocess.Popen("echo fed > fifo", shell=True, cwd=collect.cwd):
        assert collect("cat", "fifo").stdout == "fed\n"
