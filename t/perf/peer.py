"""How the peers read a corpus. As a program, runs one peer's job: peer.py MODULE JOB PEER FOLDER FORMAT OUTPUT."""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from job import Corpus

if TYPE_CHECKING:
    import polars as pl

# The peers are told the columns' types, so that none spends time on guessing them.


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def duckdb_predictions(corpus: Corpus) -> str:
    columns = "columns = {id: 'VARCHAR', label: 'VARCHAR', confidence: 'DOUBLE', language: 'VARCHAR'}"
    if corpus.format == "csv":
        return f"read_csv({sql_text(corpus.predictions)}, {columns}, header = true, auto_detect = false)"
    return f"read_ndjson({sql_text(corpus.predictions)}, {columns})"


def duckdb_labels(corpus: Corpus) -> str:
    columns = "columns = {id: 'VARCHAR', human: 'VARCHAR', draw: 'INT', pi: 'DOUBLE', language: 'VARCHAR'}"
    return f"(SELECT id, human FROM read_csv({sql_text(corpus.labels)}, {columns}, header = true, auto_detect = false))"


def polars_predictions(corpus: Corpus) -> pl.LazyFrame:
    import polars as pl

    schema = {"id": pl.String, "label": pl.String, "confidence": pl.Float64, "language": pl.String}
    return (pl.scan_csv if corpus.format == "csv" else pl.scan_ndjson)(corpus.predictions, schema=schema)


def polars_labels(corpus: Corpus) -> pl.DataFrame:
    import polars as pl

    return pl.read_csv(corpus.labels, columns=["id", "label"], infer_schema=False).rename({"label": "human"})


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

    keys, *tables = pl.collect_all([predictions.select(pl.col("id").hash()), *queries], engine="streaming")
    if keys["id"].n_unique() < keys.height:
        sys.exit("duplicate ids")
    return tables


def main(module: str, name: str, peer: str, folder: str, table_format: str, output: str) -> None:
    job = next(job for job in import_module(module).JOBS if job.name == name and peer in job.peers)
    job.peers[peer](Corpus(Path(folder), table_format), output)


if __name__ == "__main__":
    main(*sys.argv[1:])
