"""Slow work shows its progress on a terminal, and nowhere else."""

import os
import subprocess
import sys

import pytest

from support.stores import AGENT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="It needs a pseudo-terminal.")

# The check waits at its first file until it is told to go on, so that no test depends on the machine's speed.
HELD_CHECK = """
import sys
from memls.__main__ import main
from memls.checking.checker import Checker
from memls.frontends.cli import status_line

status_line._QUIET_SECONDS = float(sys.argv.pop())
step = Checker.step
Checker.step = lambda *arguments: (sys.stdin.read(), step(*arguments))[1]
main()
"""


def start_check(project, stderr, quiet_seconds):
    command = [sys.executable, "-c", HELD_CHECK, "check", str(quiet_seconds)]
    root = project.write(AGENT).root
    return subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr)


def read_until(screen, words):
    shown = b""
    while words not in shown:
        shown += os.read(screen, 1000)
    return shown


@pytest.fixture
def terminal():
    screen, device = os.openpty()
    yield screen, device
    os.close(screen)
    os.close(device)


def test_a_slow_check_says_how_far_it_has_come_and_wipes_the_line(project, terminal):
    screen, device = terminal
    check = start_check(project, device, 0)
    read_until(screen, b"Checking files: 0%")
    assert b"%" not in check.communicate()[0]
    os.write(device, b"end")
    assert read_until(screen, b"end").endswith(b"\r" + b" " * 40 + b"\rend")


def test_a_quick_check_shows_no_progress(project, terminal):
    screen, device = terminal
    start_check(project, device, 600).communicate()
    os.write(device, b"end")
    assert b"Checking" not in read_until(screen, b"end")


def test_a_log_gets_no_progress(project):
    assert b"\r" not in start_check(project, subprocess.PIPE, 0).communicate()[1]
