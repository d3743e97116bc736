"""Kill a run at random moments and fill its disk; its tables must equal an undisturbed run's.

    ./run python tests/chaos.py [--kills 20] [--disks 4] [--seed 0]

The small disk is a tmpfs in a private mount namespace, so this needs Linux and `unshare`.
"""

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from runs import command, snakemake, tables, write_config

STUDY = {"replicates": 12, "block_size": 6, "genes": [60]}


def kill_repeatedly(folder, expected, kills, seconds, rng):
    """Some kills spare the jobs, some take `.snakemake/` along, some hit another seed's run."""
    for kill in range(1, kills + 1):
        while True:
            other_seed = rng.random() < 0.25
            run = subprocess.Popen(
                command(*(["--config", "seed=2"] if other_seed else [])),
                cwd=folder,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            moment = rng.uniform(0, 0.8 * seconds)
            try:
                assert run.wait(moment) == 0, "a run failed after a kill"
            except subprocess.TimeoutExpired:
                break
            assert other_seed or tables(folder) == expected, "the tables differ after a kill"
            stage = rng.choice(["graph", "transform", "estimate", "score"])
            for blocks in folder.glob(f"results/work/**/{stage}"):  # leave something to do
                shutil.rmtree(blocks)
            (folder / "results/paper/tables.csv").unlink()
        spare_jobs, forget = rng.random() < 0.25, rng.random() < 0.5
        (os.kill if spare_jobs else os.killpg)(run.pid, signal.SIGKILL)
        run.wait()
        if forget:
            shutil.rmtree(folder / ".snakemake", ignore_errors=True)
        print(f"kill {kill} at {moment:.1f} s: {other_seed=}, {spare_jobs=}, {forget=}", flush=True)
    snakemake(folder)
    assert tables(folder) == expected, "the tables differ after the kills"


def fill_disk(folder, config, expected, size):
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder], check=True)
    try:
        snakemake(folder, config=config, succeeds=False)
        subprocess.run(["mount", "-o", "remount,size=200m", folder], check=True)
        snakemake(folder, config=config)
        assert tables(folder) == expected, "the tables differ after a full disk"
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
    print(f"disk full at {size // 1024} kB: recovered", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--disks", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unshared", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.disks and not options.unshared:
        user = [] if os.geteuid() == 0 else ["--map-root-user"]
        os.execvp("unshare", ["unshare", *user, "--mount", sys.executable, *sys.argv, "--unshared"])

    rng = random.Random(options.seed)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        calm, killed = Path(scratch, "calm"), Path(scratch, "killed")
        config = write_config(calm, **STUDY)
        write_config(killed, **STUDY)
        start = time.monotonic()
        snakemake(calm)
        seconds, expected = min(time.monotonic() - start, 20), tables(calm)
        needed = sum(file.stat().st_size for file in (calm / "results").rglob("*"))
        kill_repeatedly(killed, expected, options.kills, seconds, rng)
        for disk in range(options.disks):
            share = (disk + rng.uniform(0.1, 0.9)) / options.disks
            fill_disk(Path(scratch, f"disk{disk}"), config, expected, int(share * needed))
    print("The tables are identical.")


if __name__ == "__main__":
    main()
