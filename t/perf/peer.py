"""How the peers read a corpus. As a program, runs one peer's job: peer.py MODULE JOB PEER FOLDER ENDING STYLE WAY OUTPUT."""

from __future__ import annotations

import os
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from job import SOURCE, STYLES, Corpus

if TYPE_CHECKING:
    import polars as pl

# The peers are told the columns' types, so that none spends time on guessing them.


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def duckdb_session() -> ModuleType:
    import duckdb

    duckdb.execute(f"SET threads = {len(os.sched_getaffinity(0))}")
    return duckdb


def inflated_input() -> str:
    """DuckDB cannot inflate a pipe, so it is given the best help."""
    import shutil
    import subprocess

    reading, writing = os.pipe()
    subprocess.Popen([shutil.which("igzip") or "gzip", "-dc"], stdout=writing)
    os.close(writing)
    return f"/dev/fd/{reading}"


def duckdb_predictions(corpus: Corpus) -> str:
    types = dict.fromkeys(corpus.style.columns, "VARCHAR") | {"confidence": "DOUBLE"}
    if corpus.style.boxes and corpus.format == "jsonl":
        types["label"] = "JSON"
    arguments = f"{sql_text(inflated_input() if corpus.piped else corpus.predictions)}, columns = {types}"
    if corpus.format == "jsonl":
        return f"read_ndjson({arguments})"
    if corpus.style.text:
        arguments += ", parallel = false"  # its parallel reader fails on these line ends in quoted cells
    return f"""read_csv({arguments}, sep = '{corpus.separator}', escape = '"', header = true, auto_detect = false)"""


def duckdb_tested(corpus: Corpus) -> str:
    """A condition for the rows of the source that is tested."""
    return f"source = '{SOURCE}'" if corpus.style.sources > 1 else "true"


def duckdb_labels(corpus: Corpus) -> str:
    columns = "columns = {id: 'VARCHAR', human: 'VARCHAR', draw: 'INT', pi: 'DOUBLE'}"
    arguments = f"""{sql_text(corpus.labels)}, {columns}, escape = '"', header = true, auto_detect = false"""
    return f"(SELECT id, human FROM read_csv({arguments}))"


def duckdb_items(corpus: Corpus, columns: str) -> ModuleType:
    """Refuses duplicate ids, and leaves these columns of the tested source and the labels in a view `items`."""
    duckdb = duckdb_session()
    duckdb.execute(f"""
        SET preserve_insertion_order = false;
        CREATE TEMP TABLE rows AS
        SELECT hash({"id, source" if corpus.style.sources > 1 else "id"}) AS key,
            {duckdb_tested(corpus)} AS tested, {columns}
        FROM {duckdb_predictions(corpus)} AS p LEFT JOIN {duckdb_labels(corpus)} USING (id);
        CREATE TEMP VIEW items AS FROM rows WHERE tested""")
    if duckdb.execute("SELECT count(DISTINCT key) < count(*) FROM rows").fetchall()[0][0]:
        sys.exit("duplicate ids")
    return duckdb


def polars_predictions(corpus: Corpus) -> pl.LazyFrame:
    import polars as pl

    schema = pl.Schema({name: pl.Float64 if name == "confidence" else pl.String for name in corpus.style.columns})
    source = sys.stdin.buffer.read() if corpus.piped else corpus.predictions
    if corpus.format != "jsonl":
        return pl.scan_csv(source, schema=schema, separator=corpus.separator)
    if corpus.style.boxes:
        schema["label"] = pl.List(pl.Struct({"label": pl.String, "bbox": pl.List(pl.Float64)}))
    return pl.scan_ndjson(source, schema=schema)


def polars_sink(corpus: Corpus, table: pl.LazyFrame, output: str) -> None:
    sink = table.sink_ndjson if corpus.format == "jsonl" else partial(table.sink_csv, separator=corpus.separator)
    sink(output, engine="streaming", **({"compression": "gzip", "compression_level": 1} if corpus.gzipped else {}))


def polars_tested(corpus: Corpus, predictions: pl.LazyFrame) -> pl.LazyFrame:
    return predictions.filter(source=SOURCE) if corpus.style.sources > 1 else predictions


def polars_labels(corpus: Corpus) -> pl.DataFrame:
    import polars as pl

    labels = pl.read_csv(corpus.labels, columns=["id", "label"], infer_schema=False).rename({"label": "human"})
    if corpus.style.boxes and corpus.format == "jsonl":
        return labels.with_columns(labels["human"].str.json_decode())
    return labels


def polars_answers(corpus: Corpus) -> pl.DataFrame:
    """Each person's last answer to each item. The draw stands for the item."""
    import polars as pl

    schema = {"id": pl.String, "human": pl.String, "annotator": pl.Categorical, "draw": pl.UInt32}
    return pl.read_csv(corpus.answers, schema=schema).unique(["draw", "annotator"], keep="last")


def polars_shaped(corpus: Corpus) -> pl.LazyFrame:
    import polars as pl

    return pl.scan_csv(corpus.predictions, infer_schema=False, schema_overrides={"confidence": pl.Float64})


def polars_scan(predictions: pl.LazyFrame, *queries: pl.LazyFrame) -> list[pl.DataFrame]:
    """Runs queries on the predictions in one pass, which also refuses duplicate ids."""
    import polars as pl

    key = pl.col("id").hash()
    if "source" in predictions.collect_schema():
        key ^= pl.col("source").hash(1)
    keys, *tables = pl.collect_all([predictions.select(key), *queries], engine="streaming")
    if keys["id"].n_unique() < keys.height:
        sys.exit("duplicate ids")
    return tables


def main(module: str, name: str, peer: str, folder: str, ending: str, style: str, way: str, output: str) -> None:
    job = next(job for job in import_module(module).JOBS if job.name == name and peer in job.peers)
    corpus = Corpus(Path(folder), ending.removesuffix(".gz"), STYLES[style], ending.endswith(".gz"), way == "pipe")
    job.peers[peer](corpus, output)


if __name__ == "__main__":
    main(*sys.argv[1:])
