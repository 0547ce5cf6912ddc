"""A blind sample: the first items in the order of a seeded hash. The peers do not look for duplicate ids."""

from pathlib import Path

from job import SAMPLE_SIZE, SEED, Corpus, Job
from peer import duckdb_predictions, polars_predictions, sql_text


def with_duckdb(corpus: Corpus, output: str) -> None:
    import duckdb

    duckdb.execute(f"""
        COPY (
            SELECT id, NULL AS label, row_number() OVER () AS draw, language
            FROM (SELECT id, language FROM {duckdb_predictions(corpus)} ORDER BY hash(id, {SEED}) LIMIT {SAMPLE_SIZE})
        ) TO {sql_text(output)}""")


def with_polars(corpus: Corpus, output: str) -> None:
    import polars as pl

    ranked = polars_predictions(corpus).select("id", "language", rank=pl.col("id").hash(SEED))
    drawn = ranked.bottom_k(SAMPLE_SIZE, by="rank").collect(engine="streaming").sort("rank")
    drawn.with_row_index("draw", 1).select("id", pl.lit(None).alias("label"), "draw", "language").write_csv(output)


def lines(output: Path) -> int:
    return output.read_text().count("\n")


JOBS = [
    Job(
        "sample",
        lambda corpus: ["lt-sample", "-n", str(SAMPLE_SIZE), "--seed", str(SEED)],
        "csv",
        {"DuckDB": with_duckdb, "Polars": with_polars},
        lines,
    )
]
