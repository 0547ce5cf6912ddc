"""The final table, in the input's format, and gzipped if that is. The peers neither check a digest nor sync the file."""

import json
from pathlib import Path

from job import Corpus, Job
from peer import (
    duckdb_labels,
    duckdb_predictions,
    duckdb_session,
    duckdb_tested,
    polars_labels,
    polars_predictions,
    polars_sink,
    polars_tested,
    sql_text,
)


def threshold_of(corpus: Corpus) -> float:
    return float(json.loads(Path(corpus.result).read_text())["metrics"]["thresholds"][0]["threshold"])


def with_duckdb(corpus: Corpus, output: str) -> None:
    accepted = f"confidence >= {threshold_of(corpus)}::DOUBLE"
    layout = "FORMAT json" if corpus.format == "jsonl" else f"FORMAT csv, SEP '{corpus.separator}'"
    duckdb_session().execute(f"""
        COPY (
            SELECT id, 'default' AS schema,
                coalesce(human, CASE WHEN {accepted} THEN p.label END) AS label,
                CASE WHEN human IS NOT NULL THEN 'human' WHEN {accepted} THEN 'machine' END AS label_origin,
                CASE WHEN human IS NOT NULL THEN 'human' WHEN {accepted} THEN 'accepted' ELSE 'pending' END AS status,
                'tested' AS basis, p.label AS machine_label, 'model' AS source, confidence,
                CASE WHEN human IS NOT NULL THEN false END AS saw_machine, {", ".join(corpus.style.fields)}
            FROM {duckdb_predictions(corpus)} AS p LEFT JOIN {duckdb_labels(corpus)} USING (id)
            WHERE {duckdb_tested(corpus)}
        ) TO {sql_text(output)} ({layout})""")


def with_polars(corpus: Corpus, output: str) -> None:
    import polars as pl

    human, accepted = pl.col("human").is_not_null(), pl.col("confidence") >= threshold_of(corpus)
    machine_status = pl.when(accepted).then(pl.lit("accepted")).otherwise(pl.lit("pending"))
    tested = polars_tested(corpus, polars_predictions(corpus))
    joined = tested.join(polars_labels(corpus).lazy(), on="id", how="left", maintain_order="left")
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
        **{field: field for field in corpus.style.fields},
    )
    polars_sink(corpus, table, output)


def statuses(output: Path) -> object:
    """For each status, how many rows have it, how many have a label, and a sum over their ids."""
    import polars as pl

    if ".jsonl" in output.suffixes:
        table = pl.scan_ndjson(output, schema=dict.fromkeys(("id", "label", "status"), pl.String))
    else:
        table = pl.scan_csv(output, infer_schema=False, separator="\t" if ".tsv" in output.suffixes else ",")
    sums = table.group_by("status").agg(pl.len(), pl.col("label").count(), pl.col("id").hash().sum())
    return sorted(sums.collect(engine="streaming").rows())


JOBS = [
    Job(
        "export",
        lambda corpus: ["lt-export", "--result", corpus.result, "--labels", corpus.labels],
        "{}",
        {"DuckDB": with_duckdb, "Polars": with_polars},
        statuses,
        everywhere=True,
    )
]
