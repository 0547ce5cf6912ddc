"""Synthetic corpora of each Style: a made-up model that is wrong as often as it says, and answers that stand in for people's."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from job import ERROR, SAMPLE_SIZE, SEED, Corpus, Style
from shaped import blurred, named

LABELS = ("negative", "neutral", "positive")
LANGUAGES = ("en", "es", "de", "fr", "pt", "ja", "zh", "ar")
MOST_BOXES = 5


def ids(random: np.random.Generator, style: Style, items: int) -> pl.Series:
    if style.ids == "short":
        return pl.Series(np.arange(items)).cast(pl.String)
    if style.ids == "long":
        hashes = np.frombuffer(random.bytes(16 * items).hex().encode(), "S32")
        return "https://corpus.example/documents/" + pl.Series(hashes).cast(pl.String) + ".html"
    return named("item-", np.arange(items), 8)


def texts(random: np.random.Generator, items: int) -> pl.Series:
    """About 2 KB each, of words with Zipf's frequencies. Some have accents, quotes, commas or line ends."""
    letters = list("eeeettaaooiinnsshhrdlcumwfgypbvk" * 8 + "é’")
    endings = [" "] * 60 + [", "] * 5 + [". "] * 3 + [".\n", '" ']
    stems = ["".join(random.choice(letters, random.integers(2, 8))) for _ in range(20_000)]
    words = pl.Series(stems).gather((len(stems) ** random.random(350 * items)).astype(np.uint32))
    spaced = words + pl.Series(endings).gather(random.integers(len(endings), size=len(words)))
    return spaced.reshape((items, 350)).arr.join("")


def labels(style: Style, classes: np.ndarray) -> pl.Series:
    """A row's boxes lie in the same places whatever their class, so two labels are equal or have no match."""
    names = pl.Series(LABELS).gather(classes) if style.classes == len(LABELS) else named("class-", classes, 3)
    if not style.boxes:
        return names
    random = np.random.default_rng(SEED)
    places = random.uniform(1, 400, (MOST_BOXES, len(classes), 4)).round(2)
    counts = pl.Series(random.integers(MOST_BOXES, size=len(classes)) + 1)
    boxes = [pl.struct(label=names, bbox=pl.Series(place).arr.to_list()) for place in places]
    return pl.select(pl.concat_list(boxes).list.head(pl.lit(counts))).to_series()


def as_text(style: Style, column: str) -> pl.Expr:
    if not style.boxes:
        return pl.col(column)
    return pl.format("[{}]", pl.col(column).list.eval(pl.element().struct.json_encode()).list.join(",")).alias(column)


@cache
def table(style: Style, rows: int) -> pl.DataFrame:
    """The predictions, and the true label beside each."""
    random = np.random.default_rng(SEED)
    item = np.arange(rows - rows % style.sources) // style.sources
    items = item[-1] + 1
    truth = random.integers(style.classes, size=items)[item]
    doubt = 0.5 * random.random(len(item)) ** 3
    language = pl.Series(LANGUAGES).gather(random.integers(len(LANGUAGES), size=items))
    columns = {
        "id": ids(random, style, items).gather(item),
        "label": labels(style, blurred(random, truth, doubt, style.classes)),
        "confidence": pl.Series(1 - doubt if style.digits == 17 else (1 - doubt).round(style.digits)),
        "language": language.zip_with(pl.Series(random.random(items) >= style.quoted), language + ', "US"').gather(item),
        "truth": labels(style, truth),
    }
    if style.sources > 1:
        columns["source"] = named("model-", np.arange(len(item)) % style.sources, 1)
    if style.text:
        columns["text"] = texts(random, items)
    return pl.DataFrame(columns).select(*style.columns, "truth")


def write_predictions(corpus: Corpus, rows: int) -> None:
    print(f"Writing {corpus.predictions}", file=sys.stderr)
    predictions = table(corpus.style, rows).lazy().drop("truth")
    unfinished = corpus.folder / "unfinished"
    packing = {"compression": "gzip", "compression_level": 6} if corpus.gzipped else {}
    if corpus.format == "jsonl":
        predictions.sink_ndjson(unfinished, check_extension=False, **packing)
    else:
        predictions.with_columns(as_text(corpus.style, "label")).sink_csv(
            unfinished,
            separator=corpus.separator,
            quote_style="always" if corpus.style.quoted == 1 else "necessary",
            check_extension=False,
            **packing,
        )
    unfinished.rename(corpus.predictions)


def answered(corpus: Corpus, asked: pl.DataFrame) -> pl.DataFrame:
    """The rows, with their true labels."""
    truth = pl.scan_parquet(corpus.truth)
    return asked.lazy().drop("label").join(truth, on="id", maintain_order="left").collect()


def write_truth(corpus: Corpus, rows: int) -> None:
    truth = table(corpus.style, rows).gather_every(corpus.style.sources)
    truth.select("id", label=as_text(corpus.style, "truth")).write_parquet(corpus.truth)


@cache
def write_study_files(corpus: Corpus) -> None:
    draw = ["lt-sample", "-n", str(SAMPLE_SIZE), "--seed", str(SEED), corpus.predictions]
    sample = pl.read_csv(subprocess.run(draw, check=True, stdout=subprocess.PIPE).stdout, infer_schema=False)
    answered(corpus, sample).select("id", "label", "draw", "pi").write_csv(corpus.labels)
    certify = ["lt-certify", "--check", "--error", str(ERROR), *corpus.joining, corpus.predictions]
    subprocess.run([*certify, "-o", corpus.result], check=True)


def prepare(corpus: Corpus, rows: int) -> None:
    """Predictions are kept from run to run; what our programs make is not."""
    corpus.folder.mkdir(parents=True, exist_ok=True)
    usual = Corpus(corpus.folder, "csv", corpus.style)
    if not Path(corpus.truth).exists():
        write_truth(corpus, rows)
    for wanted in (usual, corpus):
        if not Path(wanted.predictions).exists():
            write_predictions(wanted, rows)
    table.cache_clear()
    write_study_files(usual)
