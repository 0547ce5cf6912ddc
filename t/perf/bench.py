"""Times every job in jobs/ and a study, and prints a table of each sort. Only a failed run or a disagreement is an error, never a time."""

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

import shaped
from corpus import prepare
from job import SAMPLE_SIZE, Corpus, Job, all_jobs
from study import print_study_table

PEERS = ("DuckDB", "Polars")
HEADINGS = ("Job", "Rows", "Input", "File", "Pipe", *PEERS, "Ratio", "MB", "Limit")
LINE = "{:<9} {:>9} {:<8} {:>6} {:>6} {:>6} {:>6} {:>5} {:>4} {:>5}"
SHAPED_HEADINGS = ("Job", "Small", "Peer", "Ratio", "Large", "Peer", "Ratio", "MB", "xTime", "xMB")
SHAPED_LINE = "{:<18} {:>6} {:>6} {:>5} {:>6} {:>6} {:>5} {:>4} {:>5} {:>4}"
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
    source = getattr(corpus, job.reads)
    contenders = {"File": Contender([*job.command(corpus), source, "-o"])}
    if not job.shape:
        contenders["Pipe"] = Contender([*job.command(corpus), "-o"], piped=source)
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
    ours = summaries.pop("File")
    for name, theirs in summaries.items():
        if not job.agree(ours, theirs):
            sys.exit(f"{job.name} on {source}: File and {name} disagree:\n{ours!s:.2000}\n{theirs!s:.2000}")
    return contenders


def table_line(job: Job, corpus: Corpus, rows: int, contenders: dict[str, Contender]) -> str:
    times = [f"{contenders[name].seconds:.3f}" if name in contenders else "-" for name in ("File", "Pipe", *PEERS)]
    faster_peer = min((contenders[peer].seconds for peer in job.peers), default=None)
    megabytes = max(contenders["File"].megabytes, contenders["Pipe"].megabytes)
    return LINE.format(
        job.name,
        f"{rows:,}",
        "index" if job.reads == "index" else f"{corpus.format}.gz",
        *times,
        f"{contenders['File'].seconds / faster_peer:.2f}" if faster_peer else "-",
        f"{megabytes:.0f}" if GNU_TIME else "-",
        f"{32 + 24 * rows / 1e6:.0f}",
    )


def shaped_line(module: str, job: Job, folder: Path, runs: int) -> str:
    assert job.shape
    [peer] = job.peers
    small = race(module, job, shaped.prepare(folder, job.shape.small()), runs)
    large = race(module, job, shaped.prepare(folder, job.shape), runs)
    tenth = race(module, job._replace(peers={}), shaped.prepare(folder, job.shape.tenth()), runs)["File"]
    cells = []
    for ours, theirs in ((size["File"].seconds, size[peer].seconds) for size in (small, large)):
        cells += [f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}"]
    full = large["File"]
    return SHAPED_LINE.format(
        job.name,
        *cells,
        f"{full.megabytes:.0f}" if GNU_TIME else "-",
        f"{full.seconds / tenth.seconds:.1f}",
        f"{full.megabytes / tenth.megabytes:.1f}" if GNU_TIME else "-",
    )


def print_preamble(runs: int) -> None:
    ours = subprocess.run(["lt-certify", "--version"], check=True, capture_output=True, text=True).stdout
    peers = ", ".join(f"{name} {import_module(name.lower()).__version__}" for name in (*PEERS, "NumPy", "SciPy"))
    print(f"{ours}{peers}; {len(os.sched_getaffinity(0))} cores")
    print(f"Seconds, best of {runs}. Ratio is our time over the faster peer's. MB is our peak memory.")
    if not GNU_TIME:
        print("Install GNU time to measure memory.")


def print_table(jobs: list[tuple[str, Job]], folder: Path, sizes: list[int], runs: int) -> None:
    corpora = {rows: prepare(folder, rows) for rows in sizes}
    print("\n" + LINE.format(*HEADINGS), flush=True)
    for rows in sizes:
        for module, job in jobs:
            for corpus in corpora[rows][:1] if job.reads == "index" else corpora[rows]:
                print(table_line(job, corpus, rows, race(module, job, corpus, runs)), flush=True)


def print_shaped_table(jobs: list[tuple[str, Job]], folder: Path, runs: int) -> None:
    print("\nxTime and xMB are our growth from a tenth of the large input to all of it.")
    print("\n" + SHAPED_LINE.format(*SHAPED_HEADINGS), flush=True)
    for module, job in jobs:
        print(shaped_line(module, job, folder, runs), flush=True)


def names_of(job: Job) -> set[str]:
    """ppi-groups is also chosen by ppi."""
    return {job.name, job.name.partition("-")[0]}


def main() -> None:
    jobs = all_jobs()
    names = sorted({name for _, job in jobs for name in names_of(job)} | {"study"})
    parser = argparse.ArgumentParser(prog="run.sh", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the corpora are kept")
    parser.add_argument("jobs", nargs="*", metavar="job", help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--rows", type=int, action="append", help="for the first table (default: 5000000 and 1000)")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many (default: 3)")
    options = parser.parse_intermixed_args()
    sizes = options.rows or [5_000_000, 1000]
    if not set(options.jobs) <= set(names):
        parser.error(f"the jobs are {', '.join(names)}")
    if options.runs < 1 or min(sizes) < SAMPLE_SIZE:
        parser.error(f"--runs must be at least 1, and --rows at least {SAMPLE_SIZE}")

    chosen = [(module, job) for module, job in jobs if not options.jobs or names_of(job) & set(options.jobs)]
    print_preamble(options.runs)
    if by_rows := [(module, job) for module, job in chosen if not job.shape]:
        print_table(by_rows, options.folder, sizes, options.runs)
    if by_shape := [(module, job) for module, job in chosen if job.shape]:
        print_shaped_table(by_shape, options.folder, options.runs)
    if not options.jobs or "study" in options.jobs:
        for rows in sizes:
            print_study_table(prepare(options.folder, rows)[0], options.runs)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"exit status {failure.returncode} from: {' '.join(failure.cmd)}")
