"""Real processes: pools, a cluster, signals and a disk that fills."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.builder.built import contents, ngrams
from tests.models.reference import generated_text

needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses signals or resource limits")
TEXT = generated_text(5, lines=3000, words=500) + "\n"
# The real command, with blocks and shards so small that a short text makes many tasks.
FOREWRITE = [
    sys.executable,
    "-c",
    # A shell's background jobs, such as a test run may be, inherit an ignored Ctrl-C.
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
    "from forewrite_builder import pipeline; from forewrite_builder.cli import main as cli;"
    "from forewrite_models.reading import input_file; from forewrite_builder.tasks import budget;"
    "input_file._READ_SIZE = budget._LARGEST_BLOCK = pipeline._WORTH_A_POOL = 4000;"
    "budget._LARGEST_SHARD = 1000; cli.main()",
]
BUILD = [*FOREWRITE, "build", "-", "-o", "out/model.db", "--work-dir", "work"]


@pytest.fixture(autouse=True)
def old_model(cache, run):
    run("build", "-o", "out/model.db", stdin="the old model")
    run("build", "-o", "expected.db", stdin=TEXT)
    return Path("out/model.db").read_bytes()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def half_fed(*options):
    """A build that has finished some tasks, and waits for the rest of its input."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen([*BUILD, *options], **pipes, start_new_session=True)
    process.stdin.write(TEXT.encode()[:30_000])
    process.stdin.flush()
    wait_until(lambda: len(list(Path("work").glob("*/encode-*"))) >= 3)
    return process


def finish(*options, text=TEXT, **settings):
    return subprocess.run([*BUILD, *options], input=text.encode(), capture_output=True, **settings)


def assert_finished_cleanly():
    assert contents("out/model.db") == contents("expected.db")
    assert [path.name for path in Path("out").iterdir()] == ["model.db"]
    assert not list(Path("work").iterdir())


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("stop", [pytest.param("Ctrl-C", marks=needs_posix), "kill"])
def test_a_stopped_build_keeps_the_old_model_and_resumes(old_model, stop):
    process = half_fed("--jobs", "2")
    workers = psutil.Process(process.pid).children()
    # A terminal sends Ctrl-C to the whole group; `kill -9` reaches the parent alone.
    if stop == "Ctrl-C":
        os.killpg(process.pid, signal.SIGINT)
    else:
        process.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert len(workers) >= 2
    assert Path("out/model.db").read_bytes() == old_model
    Path("out/.model.db.0123abcd.tmp").write_text("as a kill while writing leaves")
    assert b"Resumed" in finish("--jobs", "2").stdout
    assert_finished_cleanly()


def test_resuming_notices_changed_text_and_word_lists(run):
    Path("stop.txt").write_text("a")
    options = "--stopwords", "stop.txt", "--jobs", "1"
    process = half_fed(*options)
    process.kill()
    process.communicate()
    Path("stop.txt").write_text("b")
    changed = TEXT.replace("c", "d", 1)
    finish(*options, text=changed, check=True)
    run("build", *options, "-o", "expected.db", stdin=changed)
    assert_finished_cleanly()


@needs_posix
@pytest.mark.parametrize("room", [2_000, 100_000], ids=["for the work", "for the model"])
def test_a_full_disk(old_model, room):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    failed = finish("--jobs", "1", preexec_fn=limit_files)
    assert failed.returncode == 1
    assert len(failed.stderr.splitlines()) == 1
    assert [path.read_bytes() for path in Path("out").iterdir()] == [old_model]
    assert (b"Resumed" in finish("--jobs", "1").stdout) == (room > 2_000)
    assert_finished_cleanly()


def test_two_builds_cannot_write_one_model(refusal):
    process = half_fed("--jobs", "1")
    message = refusal("build", "-o", "out/model.db", "--work-dir", "work", stdin="red kite")
    process.communicate(TEXT.encode()[30_000:])
    assert "another build" in message
    assert_finished_cleanly()


def test_a_killed_worker_is_reported():
    process = half_fed("--jobs", "2")
    children = psutil.Process(process.pid).children()
    next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
    errors = process.communicate(TEXT.encode()[30_000:])[1].decode()
    assert errors.startswith("Error: a worker was killed")
    assert "old" in ngrams("out/model.db")


@needs_posix
def test_a_cluster_that_loses_a_worker_gives_the_same_model(run):
    import distributed

    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        victim, _ = client.run(os.getpid).values()
        process = half_fed("--scheduler", cluster.scheduler_address)
        assert not psutil.Process(process.pid).children()
        # Stopped first, so that it is sure to hold unfinished tasks when it dies.
        os.kill(victim, signal.SIGSTOP)
        process.stdin.write(TEXT.encode()[30_000:])
        process.stdin.flush()
        wait_until(lambda: any(client.processing().values()))
        os.kill(victim, signal.SIGKILL)
        errors = process.communicate()[1]
        weighted = "merge", "expected.db", "--weight", 3, "-o"
        run(*weighted, "here.db")
        run(*weighted, "there.db", "--scheduler", cluster.scheduler_address)
    assert contents("there.db") == contents("here.db")
    assert process.returncode == 0, errors
    assert_finished_cleanly()
