"""Synthetic corpora: a made-up model that is wrong as often as it says, and answers that stand in for people's."""

import csv
import gzip
import hashlib
import struct
import subprocess
import sys
from pathlib import Path

from job import ERROR, SAMPLE_SIZE, SEED, Corpus

LABELS = ("negative", "neutral", "positive")
LANGUAGES = ("en", "es", "de", "fr", "pt", "ja", "zh", "ar")
# By format: the header, and a row.
LAYOUTS = {
    "csv": ("id,label,confidence,language\n", "item-%08d,%s,%.6f,%s\n"),
    "jsonl": ("", '{"id":"item-%08d","label":"%s","confidence":%.6f,"language":"%s"}\n'),
}
BATCH_ROWS = 100_000


def item(number: int) -> tuple[tuple[int, str, float, str], str]:
    """An item's row and its true label, from its number alone."""
    label, language, spread, luck = struct.unpack("<4I", hashlib.blake2s(b"%d" % number, digest_size=16).digest())
    doubt = 0.5 * (spread / 2**32) ** 3
    truth = label + (luck / 2**32 < doubt)
    return (number, LABELS[label % 3], 1 - doubt, LANGUAGES[language % 8]), LABELS[truth % 3]


def write_predictions(corpus: Corpus, rows: int) -> None:
    header, row = LAYOUTS[corpus.format]
    unfinished = corpus.folder / "unfinished"
    with gzip.open(unfinished, "wt", compresslevel=6) as out:
        out.write(header)
        for start in range(0, rows, BATCH_ROWS):
            out.write("".join(row % item(number)[0] for number in range(start, min(start + BATCH_ROWS, rows))))
    unfinished.rename(corpus.predictions)


def write_labels(corpus: Corpus) -> None:
    draw = ["lt-sample", "-n", str(SAMPLE_SIZE), "--seed", str(SEED), corpus.predictions, "-o", corpus.labels]
    Path(corpus.labels).unlink(missing_ok=True)
    subprocess.run(draw, check=True)
    with open(corpus.labels, newline="") as file:
        sample = list(csv.DictReader(file))
    with open(corpus.labels, "w", newline="") as file:
        writer = csv.DictWriter(file, list(sample[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(row | {"label": item(int(row["id"].removeprefix("item-")))[1]} for row in sample)


def prepare(folder: Path, rows: int) -> list[Corpus]:
    """A corpus in each format. Predictions are kept from run to run; what our programs make is not."""
    corpora = [Corpus(folder / str(rows), table_format) for table_format in LAYOUTS]
    first = corpora[0]
    first.folder.mkdir(parents=True, exist_ok=True)
    for corpus in corpora:
        if not Path(corpus.predictions).exists():
            print(f"Writing {corpus.predictions}", file=sys.stderr)
            write_predictions(corpus, rows)
    write_labels(first)
    subprocess.run(["lt-scan", first.predictions, "-o", first.index], check=True)
    certify = ["lt-certify", "--check", "--error", str(ERROR), "--labels", first.labels]
    subprocess.run([*certify, first.index, "-o", first.result], check=True)
    return corpora
