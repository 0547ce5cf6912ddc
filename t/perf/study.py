"""A study's run beside one lt-certify and one lt-export, and the check of a long log beside a scan."""

import hashlib
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import polars as pl

from corpus import answered
from job import ERROR, SEED, Corpus

RULES = f"""
  - {{id: strict, kind: selective_risk, error: {ERROR}}}
  - {{id: sure, kind: selective_risk, error: {2 * ERROR}, confidence: 0.99}}
  - {{id: shares, kind: ppi}}"""
CONTRACTS = {
    "estimates": RULES + "\n  - {id: accuracy, kind: ppi, estimand: accuracy, by: language}"
    "\n  - {id: floor, kind: threshold_legacy, threshold: 0.6}",
    "panel": RULES + "\n  - {id: stand-in, kind: no_worse_than_human}\n  - {id: spread, kind: distributional}",
}
HUMANS = {"estimates": "", "panel": ", annotators: [a, b, c], overlap: 0.2"}
ROUNDS = 6
LOG_ENTRIES = 10_000


def seconds(*command: str | Path) -> float:
    os.sync()
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def begin(corpus: Corpus, name: str) -> Path:
    folder = corpus.folder / "study"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "labels").mkdir(parents=True)
    (folder / "study.yaml").write_text(f"""seed: {SEED}
annotation_schemes: [{{name: sentiment, annotation_type: radio}}]
sources: [{{id: model, predictions_file: {json.dumps(corpus.predictions)}}}]
humans: {{dev_fraction: 0{HUMANS[name]}}}
contracts:{CONTRACTS[name]}
""")
    return folder


def answer(corpus: Corpus, folder: Path, round_number: int) -> None:
    name = f"round-{round_number:03}.csv"
    asked = pl.read_csv(folder / "requests" / name, infer_schema=False)
    answered(corpus, asked).select("^(id|annotator|label)$").write_csv(folder / "labels" / name)


def one_shot(corpus: Corpus) -> float:
    output = corpus.folder / "output.csv.gz"
    output.unlink(missing_ok=True)
    labels = ("--labels", corpus.labels, corpus.predictions)
    certify = seconds("lt-certify", "--error", str(ERROR), *labels)
    return certify + seconds("lt-export", "--result", corpus.result, *labels, "-o", output)


def play(corpus: Corpus, name: str) -> tuple[list[float], float]:
    """The time of each run, from the first to one with nothing new; and the best of the one-shot pairs between them."""
    folder = begin(corpus, name)
    times, pairs = [seconds("lt-study", "run", folder)], []
    for round_number in range(1, ROUNDS + 1):
        if not (folder / "requests" / f"round-{round_number:03}.csv").exists():
            break
        answer(corpus, folder, round_number)
        times.append(seconds("lt-study", "run", folder))
        pairs.append(one_shot(corpus))
    return [*times, seconds("lt-study", "run", folder)], min(pairs)


def lengthen(log: Path, longer: Path) -> None:
    """Repeats a study's own entries, in a sound chain."""
    entries = [json.loads(line) for line in log.read_text().splitlines()]
    last = "0" * 64
    with open(longer, "w") as out:
        for place in range(LOG_ENTRIES):
            entry = entries[place and 1 + place % (len(entries) - 1)] | {"entry": place + 1, "previous": last}
            line = json.dumps(entry, separators=(",", ":"))
            last = hashlib.sha256(line.encode()).hexdigest()
            print(line, file=out)
    Path(f"{longer}.head").write_text(json.dumps({"entries": LOG_ENTRIES, "hash": last}))


def print_study_table(corpus: Corpus, runs: int) -> None:
    print("\nA study of five contracts. Ratio is a run with new labels over one lt-certify plus one lt-export.")
    line = "{:<10} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6}"
    print("\n" + line.format("Contracts", "First", "Mean", "Worst", "Idle", "Pair", "Ratio", "Worst"), flush=True)
    for name in CONTRACTS:
        plays = [play(corpus, name) for _ in range(runs)]
        first, *rounds, idle = (min(times) for times in zip(*(times for times, _ in plays)))
        pair, mean = min(pair for _, pair in plays), sum(rounds) / len(rounds)
        times = [f"{time:.3f}" for time in (first, mean, max(rounds), idle, pair)]
        print(line.format(name, *times, f"{mean / pair:.2f}", f"{max(rounds) / pair:.2f}"), flush=True)

    folder = corpus.folder / "study"
    log = folder / "long.log"
    lengthen(folder / "looks.log", log)
    verify = min(seconds("lt-looks", "--verify", log) for _ in range(runs))
    scan = min(seconds("lt-scan", corpus.predictions, "-o", "/dev/null") for _ in range(runs))
    size = log.stat().st_size / 1e6
    print(f"\nA log of {LOG_ENTRIES:,} such entries, {size:.0f} MB, verifies in {verify:.3f}: {verify / scan:.2f} of a scan.")
    shutil.rmtree(folder)
