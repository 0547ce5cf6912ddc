"""A blind sample: the first items in the order of a seeded hash. The peers do not look for duplicate ids."""

from pathlib import Path

from job import SAMPLE_SIZE, SEED, Corpus, Job
from peer import duckdb_predictions, duckdb_session, polars_predictions, sql_text


def with_duckdb(corpus: Corpus, output: str) -> None:
    fields = ", ".join(corpus.style.fields)
    duckdb_session().execute(f"""
        COPY (
            SELECT id, NULL AS label, row_number() OVER () AS draw, {fields}
            FROM (
                SELECT DISTINCT * FROM (
                    SELECT id, {fields} FROM {duckdb_predictions(corpus)}
                    ORDER BY hash(id, {SEED}) LIMIT {SAMPLE_SIZE * corpus.style.sources})
                ORDER BY hash(id, {SEED}))
        ) TO {sql_text(output)}""")


def with_polars(corpus: Corpus, output: str) -> None:
    import polars as pl

    fields, sources = corpus.style.fields, corpus.style.sources
    ranked = polars_predictions(corpus).select("id", *fields, rank=pl.col("id").hash(SEED))
    drawn = ranked.bottom_k(SAMPLE_SIZE * sources, by="rank").collect(engine="streaming").sort("rank")
    numbered = drawn.gather_every(sources).with_row_index("draw", 1)
    numbered.select("id", pl.lit(None).alias("label"), "draw", *fields).write_csv(output)


def items(output: Path) -> int:
    import polars as pl

    return pl.read_csv(output, infer_schema=False)["id"].n_unique()


JOBS = [
    Job(
        "sample",
        lambda corpus: ["lt-sample", "-n", str(SAMPLE_SIZE), "--seed", str(SEED)],
        "csv",
        {"DuckDB": with_duckdb, "Polars": with_polars},
        items,
        everywhere=True,
    )
]
