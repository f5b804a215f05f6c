"""The shipped profile on a real one-node SLURM, in a network namespace of its own."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from workspace import REPOSITORY, SNAKEMAKE, Workspace

pytestmark = [
    pytest.mark.system,
    pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("slurmctld"), reason="needs root and slurm-wlm"),
]

SETTINGS = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
AccountingStorageType=accounting_storage/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
MinJobAge=1800
ReturnToService=2
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""


@pytest.fixture
def cluster():
    """Yield the prefix that runs a command on the login node."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))  # short, as it holds a socket
        folder.chmod(0o755)
        namespace, settings = f"exprbench-{os.getpid()}", folder / "slurm.conf"
        settings.write_text(SETTINGS.format(host=socket.gethostname().split(".")[0], folder=folder))
        # The executor clears SLURM_CONF before its inner srun.
        (folder / "srun").write_text(f'#!/bin/sh\nSLURM_CONF={settings} exec {shutil.which("srun")} "$@"\n')
        (folder / "srun").chmod(0o755)
        inside = ["nsenter", f"--net=/run/netns/{namespace}", "env", f"SLURM_CONF={settings}"]
        inside.append(f"PATH={folder}:{os.environ['PATH']}")

        subprocess.run(["ip", "netns", "add", namespace], check=True)
        cleanup.callback(subprocess.run, ["ip", "netns", "delete", namespace])
        for command in (
            "ip link set lo up",
            "ip address add 127.0.0.2/8 dev lo",
            f"mungekey -c -k {folder}/key",
        ):
            subprocess.run([*inside, *command.split()], check=True)
        files = {
            "key-file": "key",
            "socket": "munge.sock",
            "pid-file": "munged.pid",
            "log-file": "log",
            "seed-file": "seed",
        }
        munged = ["munged", *(f"--{option}={folder / name}" for option, name in files.items())]
        for daemon in (munged, ["slurmctld", "-c"], ["slurmd"]):
            subprocess.run([*inside, *daemon], check=True)
            cleanup.callback(stop, folder / f"{daemon[0]}.pid")
        for _ in range(60):
            if (
                subprocess.run([*inside, "sinfo", "-h", "-o", "%t"], capture_output=True).stdout.strip()
                == b"idle"
            ):
                break
            time.sleep(0.5)
        else:
            pytest.fail((folder / "slurmd.log").read_text())
        yield inside


def stop(pid_file):
    os.kill(int(pid_file.read_text()), signal.SIGTERM)
    time.sleep(1)


def test_the_profile_gives_the_tables_of_a_local_run(cluster, tmp_path):
    methods = ["rl", "trlfm", "rf", "plr"]
    local = Workspace(tmp_path / "local", methods=methods)
    remote = Workspace(
        tmp_path / "remote", methods=methods, command=[*cluster, "timeout", "-k5", "1200", *SNAKEMAKE]
    )
    # Jobs on the nodes must learn from the login node what it fetched, and what it could not.
    (tmp_path / "mirror/files.test").mkdir(parents=True)
    shutil.copy(local.folder / "one values.tsv", tmp_path / "mirror/files.test/one.tsv")
    for space in (local, remote):
        space.config["mirror"], datasets = str(tmp_path / "mirror"), space.config["datasets"]
        datasets["one"]["expression"] = "https://files.test/one.tsv"
        datasets["lost"] = datasets["one"] | {"expression": "https://files.test/lost.tsv", "optional": True}
    local.run()
    printed = remote.run(
        f"--profile={REPOSITORY / 'workflow/profiles/slurm'}",
        "--slurm-status-command=squeue",  # this cluster keeps no accounts
        "--slurm-init-seconds-before-status-checks=2",
        cores=None,
    )
    assert remote.tables() == local.tables()
    submitted = len(re.findall("has been submitted with SLURM jobid", printed))
    assert 0 < submitted < int(re.findall(r"of (\d+) steps", printed)[-1]) - len(methods)
    assert list((remote.folder / ".snakemake/numba").glob("*/*/*.nbi"))
