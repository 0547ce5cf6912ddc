"""The final table, gzipped, in the input's format. The peers neither check a digest nor sync the file."""

import gzip
import json
from collections import Counter
from pathlib import Path

from job import Corpus, Job
from peer import duckdb_labels, duckdb_predictions, polars_labels, polars_predictions, sql_text


def threshold_of(corpus: Corpus) -> float:
    return float(json.loads(Path(corpus.result).read_text())["metrics"]["thresholds"][0]["threshold"])


def with_duckdb(corpus: Corpus, output: str) -> None:
    import duckdb

    accepted = f"confidence >= {threshold_of(corpus)}::DOUBLE"
    duckdb.execute(f"""
        COPY (
            SELECT id, 'default' AS schema,
                coalesce(human, CASE WHEN {accepted} THEN p.label END) AS label,
                CASE WHEN human IS NOT NULL THEN 'human' WHEN {accepted} THEN 'machine' END AS label_origin,
                CASE WHEN human IS NOT NULL THEN 'human' WHEN {accepted} THEN 'accepted' ELSE 'pending' END AS status,
                'tested' AS basis, p.label AS machine_label, 'model' AS source, confidence,
                CASE WHEN human IS NOT NULL THEN false END AS saw_machine, language
            FROM {duckdb_predictions(corpus)} AS p LEFT JOIN {duckdb_labels(corpus)} USING (id)
        ) TO {sql_text(output)} (FORMAT {"csv" if corpus.format == "csv" else "json"}, COMPRESSION gzip)""")


def with_polars(corpus: Corpus, output: str) -> None:
    import polars as pl

    human, accepted = pl.col("human").is_not_null(), pl.col("confidence") >= threshold_of(corpus)
    machine_status = pl.when(accepted).then(pl.lit("accepted")).otherwise(pl.lit("pending"))
    joined = polars_predictions(corpus).join(polars_labels(corpus).lazy(), on="id", how="left", maintain_order="left")
    table = joined.select(
        "id",
        schema=pl.lit("default"),
        label=pl.when(human).then("human").when(accepted).then("label"),
        label_origin=pl.when(human).then(pl.lit("human")).when(accepted).then(pl.lit("machine")),
        status=pl.when(human).then(pl.lit("human")).otherwise(machine_status),
        basis=pl.lit("tested"),
        machine_label="label",
        source=pl.lit("model"),
        confidence="confidence",
        saw_machine=pl.when(human).then(False),
        language="language",
    )
    sink = table.sink_csv if corpus.format == "csv" else table.sink_ndjson
    sink(output, compression="gzip", compression_level=1, engine="streaming")


def words(output: Path) -> Counter[bytes]:
    """How often each status, and one of the labels, is written."""
    counts: Counter[bytes] = Counter()
    with gzip.open(output) as file:
        while block := file.read(1 << 22) + file.readline():
            counts.update({word: block.count(word) for word in (b"accepted", b"pending", b"human", b"positive")})
    return counts


JOBS = [
    Job(
        "export",
        lambda corpus: ["lt-export", "--result", corpus.result, "--labels", corpus.labels],
        "{}.gz",
        {"DuckDB": with_duckdb, "Polars": with_polars},
        words,
    )
]
