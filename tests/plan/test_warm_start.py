"""A script handed to the warm server must behave as if it ran by itself."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the server runs only on Linux")

DRIVER = """
import os, subprocess, sys, time
from pathlib import Path
from exprbench.plan.warm_start import start_server

def start(body):
    head = "from exprbench.plan.warm_start import hand_over; hand_over(); import os, sys, time; "
    Path("job.py").write_text(head + body)
    environment = os.environ | {"MINE": "yes"}
    return subprocess.Popen([sys.executable, "job.py"], stdout=-1, stderr=-2, text=True, env=environment)

def outcome(body):
    job = start(body)
    return job.stdout.read(), job.wait()

start_server()
assert outcome("print('sklearn' in sys.modules, os.environ['MINE'])") == ("True yes\\n", 0)
assert outcome("sys.exit(1)") == ("", 1)
text, status = outcome("1 / 0")
assert status == 1 and "ZeroDivisionError" in text
text, status = outcome("os.kill(os.getpid(), 9)")
assert status == 1 and "killed" in text

job = start("print('begun', flush=True); time.sleep(60); print('finished')")
assert job.stdout.readline() == "begun\\n"
job.kill()
assert job.stdout.read() == ""
"""


def test_output_status_and_kills_pass_both_ways(tmp_path):
    done = subprocess.run([sys.executable, "-c", DRIVER], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
