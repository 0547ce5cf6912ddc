"""The pooled method: refuse duplicate ids, size the percentile sets, join the labels, test."""

import json
from pathlib import Path

from job import ERROR, Corpus, Job
from peer import duckdb_items, polars_labels, polars_predictions, polars_scan, polars_tested
from pooled import certify, percentile_ranks


def with_duckdb(corpus: Corpus, output: str) -> None:
    duckdb = duckdb_items(corpus, "confidence, label::VARCHAR <> human AS wrong")
    [(items,)] = duckdb.execute("SELECT count(*) FROM items").fetchall()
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

    predictions = polars_predictions(corpus)
    tested = polars_tested(corpus, predictions)
    joined = tested.join(polars_labels(corpus).lazy(), on="id")
    index, checked = polars_scan(
        predictions, tested.select("confidence"), joined.select("confidence", pl.col("label") != pl.col("human"))
    )
    ascending = index["confidence"].sort()
    thresholds = ascending.gather([index.height - rank for rank in percentile_ranks(index.height)])
    sets = sorted(set(zip(thresholds, index.height - ascending.search_sorted(thresholds, "left"))), reverse=True)
    Path(output).write_text(json.dumps(certify(sets, checked.rows())))


def command(corpus: Corpus) -> list[str]:
    return ["lt-certify", "--error", str(ERROR), *corpus.joining]


def rule(output: Path) -> object:
    metrics = json.loads(output.read_text())["metrics"]
    return [passed["threshold"] for passed in metrics["thresholds"]], [*metrics["delivered_by_source"].values()]


JOBS = [
    Job("certify", command, "jsonl", {"DuckDB": with_duckdb, "Polars": with_polars}, rule, everywhere=True),
    Job("certify", command, "jsonl", summary=rule, reads="stored_index"),
]
