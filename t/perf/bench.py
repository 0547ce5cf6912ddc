"""Times every job in jobs/ and a study, and prints a table of each sort. Only a failed run or a disagreement is an error, never a time."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from math import inf
from pathlib import Path

import shaped
from corpus import prepare
from job import STYLES, Corpus, Job, all_jobs
from study import print_study_table, seconds

PEERS = ("DuckDB", "Polars")
FEW_ROWS = 1000
TIMED_OUT = 124
HEADINGS = ("Job", "Style", "Input", "Rows", "Ours", *PEERS, "/Peer", "/igzip", "MB", "")
LINE = "{:<9} {:<10} {:<13} {:>4} {:>5} {:>6} {:>6} {:>5} {:>6} {:>3} {}"
SHAPED_HEADINGS = ("Job", "Small", "Peer", "Ratio", "Large", "Peer", "Ratio", "MB", "xTime", "xMB")
SHAPED_LINE = "{:<18} {:>6} {:>6} {:>5} {:>6} {:>6} {:>5} {:>4} {:>5} {:>4}"
# A child of this process would inherit its peak memory. GNU time is small enough not to hide ours.
GNU_TIME = shutil.which("time")
IGZIP = shutil.which("igzip")


@dataclass
class Contender:
    command: list[str]
    piped: str | None = None  # a file for cat to feed it
    one_core: bool = False
    seconds: float = inf
    megabytes: float = 0
    stopped: bool = False

    def __str__(self) -> str:
        return f">{self.seconds:.1f}" if self.stopped else f"{self.seconds:.3f}"

    def run(self, output: Path, patience: float = inf) -> None:
        """Keeps the shortest time and the largest memory. A run that outlasts the patience is stopped."""
        output.unlink(missing_ok=True)
        memory = output.with_name("memory")
        meter = [GNU_TIME, "-f", "%M", "-o", str(memory)] if GNU_TIME else []
        pinning = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] * self.one_core
        limit = ["timeout", f"{patience:.2f}"] * (patience < inf)
        os.sync()
        with ExitStack() as stack:
            start = time.perf_counter()
            pipe = None
            if self.piped:
                pipe = stack.enter_context(subprocess.Popen(["cat", self.piped], stdout=subprocess.PIPE)).stdout
            process = subprocess.run([*limit, *pinning, *meter, *self.command, str(output)], stdin=pipe, check=False)
            self.stopped = bool(limit) and process.returncode == TIMED_OUT
            if self.stopped:
                self.seconds = patience
                return
            process.check_returncode()
            self.seconds = min(self.seconds, time.perf_counter() - start)
        if meter:
            self.megabytes = max(self.megabytes, int(memory.read_text()) * 1024 / 1e6)


def race(module: str, job: Job, corpus: Corpus, runs: int) -> dict[str, Contender]:
    source = getattr(corpus, job.reads)
    ours = [*job.command(corpus), *["--threads", "1"] * corpus.one_core, "-" if corpus.piped else source, "-o"]
    runner = [sys.executable, str(Path(__file__).with_name("peer.py")), module, job.name]
    where = [str(corpus.folder), corpus.ending, corpus.style.name, "pipe" if corpus.piped else "file"]
    commands = {"Ours": ours} | {peer: [*runner, peer, *where] for peer in reversed(job.peers)}
    contenders = {
        name: Contender(command, source if corpus.piped else None, corpus.one_core) for name, command in commands.items()
    }

    output = corpus.folder / f"output.{job.ending.format(corpus.ending)}"
    summaries = {}
    for name, contender in contenders.items():
        # DuckDB takes up to half a minute to write gzip, so it is stopped once it has plainly lost.
        rival = contenders["Polars"].seconds if name == "DuckDB" and job.ending == "{}" else inf
        contender.run(output, max(1.5 * rival, 1))
        if not contender.stopped:
            summaries[name] = job.summary(output)
    for peer in summaries.keys() - {"Ours"}:
        if not job.agree(summaries["Ours"], summaries[peer]):
            both = f"{summaries['Ours']!s:.2000}\n{summaries[peer]!s:.2000}"
            sys.exit(f"{job.name} on {source}: we and {peer} disagree:\n{both}")
    # They take turns, so that a busy spell of the machine falls on all of them. A peer that is far behind drops out.
    slowest = 1.5 * min((contenders[peer].seconds for peer in job.peers), default=0)
    for _ in range(runs - 1):
        for name, contender in contenders.items():
            if name == "Ours" or (contender.seconds < slowest and not contender.stopped):
                contender.run(output)
    output.unlink(missing_ok=True)
    return contenders


def inflating_seconds(corpus: Corpus, runs: int) -> float | None:
    if not (IGZIP and corpus.gzipped):
        return None
    return min(seconds(IGZIP, "-dc", corpus.predictions) for _ in range(runs))


def misses(job: Job, corpus: Corpus, rows: int, to_peer: float, to_igzip: float, megabytes: float) -> bool:
    """Whether a line falls short of a target that labeltest(7) gives."""
    if megabytes > 32 + 24 * rows / 1e6 or to_peer > (0.1 if rows <= FEW_ROWS else 1):
        return True
    held = job.everywhere and corpus.ending in ("csv.gz", "jsonl.gz") and not (corpus.piped or corpus.one_core)
    return held and to_peer > 0.5 and to_igzip > 1.25


def table_line(job: Job, corpus: Corpus, rows: int, contenders: dict[str, Contender], inflating: float | None) -> str:
    ours = contenders["Ours"]
    to_peer = max((round(ours.seconds / contenders[peer].seconds, 2) for peer in job.peers), default=0)
    to_igzip = round(ours.seconds / inflating, 2) if inflating and job.reads == "predictions" else inf
    way = corpus.ending + " pipe" * corpus.piped + " 1cpu" * corpus.one_core
    return LINE.format(
        job.name,
        corpus.style.name,
        way if job.reads == "predictions" else job.reads.removeprefix("stored_"),
        f"{rows / 1e6:g}M" if rows >= 1e6 else f"{rows / 1e3:g}k",
        *[str(contenders[name]) if name in contenders else "-" for name in ("Ours", *PEERS)],
        f"{to_peer:.2f}" if job.peers else "-",
        f"{to_igzip:.2f}" if to_igzip < inf else "-",
        f"{ours.megabytes:.0f}" if GNU_TIME else "-",
        "*" * misses(job, corpus, rows, to_peer, to_igzip, ours.megabytes),
    ).rstrip()


def shaped_line(module: str, job: Job, folder: Path, runs: int) -> str:
    assert job.shape
    [peer] = job.peers
    small = race(module, job, shaped.prepare(folder, job.shape.small()), runs)
    large = race(module, job, shaped.prepare(folder, job.shape), runs)
    tenth = race(module, job._replace(peers={}), shaped.prepare(folder, job.shape.tenth()), runs)["Ours"]
    cells = []
    for ours, theirs in ((size["Ours"].seconds, size[peer].seconds) for size in (small, large)):
        cells += [f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}"]
    full = large["Ours"]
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
    print(f"Seconds, best of {runs}. /Peer and Ratio are our time over the faster peer's, and /igzip over igzip -dc's.")
    print("MB is our peak memory. A star marks a line that misses a target.")
    if not IGZIP:
        print("Install igzip (Debian's isal) to compare with inflating alone.")
    if not GNU_TIME:
        print("Install GNU time to measure memory.")


def usual_corpus(folder: Path, rows: int) -> Corpus:
    return Corpus(folder / f"usual-{rows}", "csv")


def corpora(folder: Path, size: int, styles: list[str]) -> Iterator[tuple[Corpus, int]]:
    """Each style as gzipped CSV and JSONL, and the usual one through every other interface; with their rows."""
    for style in (STYLES[name] for name in styles if size > FEW_ROWS or name == "usual"):
        rows = max(size // style.thinning, FEW_ROWS)
        both = [Corpus(folder / f"{style.name}-{rows}", table_format, style) for table_format in ("csv", "jsonl")]
        yield from ((corpus, rows) for corpus in both)
        if style.name == "usual" and size > FEW_ROWS:
            tsv = both[0]._replace(format="tsv")
            others = [tsv, *(corpus._replace(gzipped=False) for corpus in (*both, tsv))]
            others += [corpus._replace(piped=True) for corpus in both]
            others += [corpus._replace(one_core=True) for corpus in both]
            yield from ((corpus, rows) for corpus in others)


def print_table(jobs: list[tuple[str, Job]], cases: list[tuple[Corpus, int]], runs: int) -> None:
    for corpus, rows in cases:
        prepare(corpus, rows)
    print("\n" + LINE.format(*HEADINGS).rstrip(), flush=True)
    for corpus, rows in cases:
        inflating = inflating_seconds(corpus, runs)
        is_usual = corpus == Corpus(corpus.folder, "csv")
        for module, job in jobs:
            if job.reads == "stored_index" and is_usual:
                subprocess.run(["lt-scan", corpus.predictions, "-o", corpus.stored_index], check=True)
            if job.everywhere or is_usual:
                print(table_line(job, corpus, rows, race(module, job, corpus, runs), inflating), flush=True)


def print_shaped_table(jobs: list[tuple[str, Job]], folder: Path, runs: int) -> None:
    print("\nxTime and xMB are our growth from a tenth of the large input to all of it.")
    print("\n" + SHAPED_LINE.format(*SHAPED_HEADINGS), flush=True)
    for module, job in jobs:
        print(shaped_line(module, job, folder, runs), flush=True)


def names_of(job: Job) -> set[str]:
    """ppi-groups is also chosen by ppi, and all jobs of the first table by passes."""
    return {job.name, job.name.partition("-")[0], *([] if job.shape else ["passes"])}


def main() -> None:
    jobs = all_jobs()
    names = sorted({name for _, job in jobs for name in names_of(job)} | {"study"})
    parser = argparse.ArgumentParser(prog="run.sh", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the corpora are kept")
    parser.add_argument("jobs", nargs="*", metavar="job", help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--rows", type=int, action="append", help="for the first table (default: 5000000 and 1000)")
    parser.add_argument("--style", choices=STYLES, action="append", metavar="STYLE", help="for the first table (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many (default: 3)")
    options = parser.parse_intermixed_args()
    sizes = options.rows or [5_000_000, FEW_ROWS]
    if not set(options.jobs) <= set(names):
        parser.error(f"the jobs are {', '.join(names)}")
    if options.runs < 1 or min(sizes) < FEW_ROWS:
        parser.error(f"--runs must be at least 1, and --rows at least {FEW_ROWS}")

    chosen = [(module, job) for module, job in jobs if not options.jobs or names_of(job) & set(options.jobs)]
    print_preamble(options.runs)
    if by_rows := [(module, job) for module, job in chosen if not job.shape]:
        cases = [case for size in sizes for case in corpora(options.folder, size, options.style or list(STYLES))]
        print_table(by_rows, cases, options.runs)
    if by_shape := [(module, job) for module, job in chosen if job.shape]:
        print_shaped_table(by_shape, options.folder, options.runs)
    if not options.jobs or "study" in options.jobs:
        for rows in sizes:
            prepare(usual_corpus(options.folder, rows), rows)
            print_study_table(usual_corpus(options.folder, rows), options.runs)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"exit status {failure.returncode} from: {' '.join(failure.cmd)}")
