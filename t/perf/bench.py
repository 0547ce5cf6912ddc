"""Times every job in jobs/ and prints one table. Only a failed run or a disagreement is an error, never a time."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from corpus import prepare
from job import SAMPLE_SIZE, Corpus, Job, all_jobs

PEERS = ("DuckDB", "Polars")
HEADINGS = ("Job", "Rows", "Input", "File", "Pipe", *PEERS, "Ratio", "MB", "Limit")
LINE = "{:<9} {:>9} {:<8} {:>6} {:>6} {:>6} {:>6} {:>5} {:>4} {:>5}"
# A child of this process would inherit its peak memory. GNU time is small enough not to hide ours.
GNU_TIME = shutil.which("time")


@dataclass
class Contender:
    command: list[str]
    piped: str | None = None  # a file for cat to feed it
    seconds: float = float("inf")
    megabytes: float = 0

    def run(self, output: Path) -> None:
        """Keeps the shortest time and the largest memory."""
        output.unlink(missing_ok=True)
        memory = output.with_name("memory")
        meter = [GNU_TIME, "-f", "%M", "-o", str(memory)] if GNU_TIME else []
        os.sync()
        with ExitStack() as stack:
            start = time.perf_counter()
            pipe = None
            if self.piped:
                pipe = stack.enter_context(subprocess.Popen(["cat", self.piped], stdout=subprocess.PIPE)).stdout
            subprocess.run([*meter, *self.command, str(output)], stdin=pipe, check=True)
            self.seconds = min(self.seconds, time.perf_counter() - start)
        if meter:
            self.megabytes = max(self.megabytes, int(memory.read_text()) * 1024 / 1e6)


def race(module: str, job: Job, corpus: Corpus, runs: int) -> dict[str, Contender]:
    source = corpus.index if job.reads_index else corpus.predictions
    contenders = {
        "File": Contender([*job.command(corpus), source, "-o"]),
        "Pipe": Contender([*job.command(corpus), "-o"], piped=source),
    }
    runner = [sys.executable, str(Path(__file__).with_name("peer.py")), module, job.name]
    for peer in job.peers:
        contenders[peer] = Contender([*runner, peer, str(corpus.folder), corpus.format])

    output = corpus.folder / f"output.{job.ending.format(corpus.format)}"
    summaries = {}
    # They take turns, so that a busy spell of the machine falls on all of them.
    for _ in range(runs):
        for name, contender in contenders.items():
            contender.run(output)
            if name not in summaries:
                summaries[name] = job.summary(output)
    output.unlink()
    if any(summary != summaries["File"] for summary in summaries.values()):
        sys.exit(f"{job.name} on {source}: the outputs disagree: {summaries}")
    return contenders


def table_line(job: Job, corpus: Corpus, rows: int, contenders: dict[str, Contender]) -> str:
    times = [f"{contenders[name].seconds:.3f}" if name in contenders else "-" for name in ("File", "Pipe", *PEERS)]
    faster_peer = min((contenders[peer].seconds for peer in job.peers), default=None)
    megabytes = max(contenders["File"].megabytes, contenders["Pipe"].megabytes)
    return LINE.format(
        job.name,
        f"{rows:,}",
        "index" if job.reads_index else f"{corpus.format}.gz",
        *times,
        f"{contenders['File'].seconds / faster_peer:.2f}" if faster_peer else "-",
        f"{megabytes:.0f}" if GNU_TIME else "-",
        f"{32 + 24 * rows / 1e6:.0f}",
    )


def print_preamble(runs: int) -> None:
    ours = subprocess.run(["lt-certify", "--version"], check=True, capture_output=True, text=True).stdout
    peers = ", ".join(f"{peer} {import_module(peer.lower()).__version__}" for peer in PEERS)
    print(f"{ours}{peers}; {len(os.sched_getaffinity(0))} cores")
    print(f"Seconds, best of {runs}. Ratio is File over the faster peer. MB is our peak memory.")
    if not GNU_TIME:
        print("Install GNU time to measure memory.")
    print("\n" + LINE.format(*HEADINGS), flush=True)


def main() -> None:
    jobs = all_jobs()
    names = sorted({job.name for _, job in jobs})
    parser = argparse.ArgumentParser(prog="run.sh", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the corpora are kept")
    parser.add_argument("jobs", nargs="*", metavar="job", help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--rows", type=int, action="append", help="may be repeated (default: 5000000 and 1000)")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many (default: 3)")
    options = parser.parse_intermixed_args()
    sizes = options.rows or [5_000_000, 1000]
    if not set(options.jobs) <= set(names):
        parser.error(f"the jobs are {', '.join(names)}")
    if options.runs < 1 or min(sizes) < SAMPLE_SIZE:
        parser.error(f"--runs must be at least 1, and --rows at least {SAMPLE_SIZE}")

    corpora = {rows: prepare(options.folder, rows) for rows in sizes}
    print_preamble(options.runs)
    for rows in sizes:
        for module, job in jobs:
            if options.jobs and job.name not in options.jobs:
                continue
            for corpus in corpora[rows][:1] if job.reads_index else corpora[rows]:
                print(table_line(job, corpus, rows, race(module, job, corpus, options.runs)), flush=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"exit status {failure.returncode} from: {' '.join(failure.cmd)}")
