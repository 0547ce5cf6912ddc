"""The pooled method: refuse duplicate ids, size the percentile sets, join the labels, test."""

import json
import sys
from pathlib import Path

from job import ERROR, Corpus, Job
from peer import duckdb_labels, duckdb_predictions, polars_labels, polars_predictions
from pooled import certify, percentile_ranks


def with_duckdb(corpus: Corpus, output: str) -> None:
    import duckdb

    duckdb.execute(f"""
        SET preserve_insertion_order = false;
        CREATE TEMP TABLE items AS
        SELECT hash(id) AS key, confidence, label <> human AS wrong
        FROM {duckdb_predictions(corpus)} AS p LEFT JOIN {duckdb_labels(corpus)} USING (id)""")
    [(items, distinct)] = duckdb.execute("SELECT count(*), count(DISTINCT key) FROM items").fetchall()
    if distinct < items:
        sys.exit("duplicate ids")
    sets = duckdb.execute(f"""
        SELECT confidence, covered
        FROM (
            SELECT confidence, tied,
                sum(tied) OVER (ORDER BY confidence DESC ROWS UNBOUNDED PRECEDING)::BIGINT AS covered
            FROM (SELECT confidence, count(*) AS tied FROM items GROUP BY confidence))
        WHERE covered * 100 // {items} > (covered - tied) * 100 // {items}
        ORDER BY covered""").fetchall()
    checked = duckdb.execute("SELECT confidence, wrong FROM items WHERE wrong IS NOT NULL").fetchall()
    Path(output).write_text(json.dumps(certify(sets, checked)))


def with_polars(corpus: Corpus, output: str) -> None:
    import polars as pl

    predictions, labels = polars_predictions(corpus), polars_labels(corpus)
    index, checked = pl.collect_all(
        [
            predictions.select("confidence", key=pl.col("id").hash()),
            predictions.join(labels.lazy(), on="id").select("confidence", pl.col("label") != pl.col("human")),
        ],
        engine="streaming",
    )
    if index["key"].n_unique() < index.height:
        sys.exit("duplicate ids")
    ascending = index["confidence"].sort()
    thresholds = ascending.gather([index.height - rank for rank in percentile_ranks(index.height)])
    sets = sorted(set(zip(thresholds, index.height - ascending.search_sorted(thresholds, "left"))), reverse=True)
    Path(output).write_text(json.dumps(certify(sets, checked.rows())))


def command(corpus: Corpus) -> list[str]:
    return ["lt-certify", "--error", str(ERROR), "--labels", corpus.labels]


def rule(output: Path) -> object:
    metrics = json.loads(output.read_text())["metrics"]
    return [passed["threshold"] for passed in metrics["thresholds"]], metrics["delivered_by_source"]


JOBS = [
    Job("certify", command, "jsonl", {"DuckDB": with_duckdb, "Polars": with_polars}, rule),
    Job("certify", command, "jsonl", summary=rule, reads="index"),
]
