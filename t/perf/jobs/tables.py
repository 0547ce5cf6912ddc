"""The other programs of the main job. Their peers' hashes and fits are not ours, so only rows are counted."""

from pathlib import Path

from job import SEED, Corpus, Job
from peer import polars_labels, polars_predictions, polars_scan, polars_sink


def scan(corpus: Corpus, output: str) -> None:
    import polars as pl

    predictions = polars_predictions(corpus)
    index = predictions.select(pl.col("id").hash(), "confidence", pl.col("label").cast(pl.Categorical))
    polars_scan(predictions, index)[0].write_ipc(output)


def split(corpus: Corpus, output: str) -> None:
    import polars as pl

    half = pl.when(pl.col("id").hash(SEED) % 2 == 0).then(pl.lit("dev")).otherwise(pl.lit("cert"))
    polars_sink(corpus, polars_predictions(corpus).with_columns(split=half), output)


def calibrate(corpus: Corpus, output: str) -> None:
    """A straight line by least squares, which is less work than our cross-validated fit."""
    import polars as pl

    predictions = polars_predictions(corpus)
    [table] = polars_scan(predictions, predictions)
    x, y = pl.col("confidence"), (pl.col("label") == pl.col("human")).cast(pl.Float64)
    fit = table.join(polars_labels(corpus), on="id").select(slope=pl.cov(x, y) / x.var(), x=x.mean(), y=y.mean())
    slope, mean_x, mean_y = fit.row(0)
    calibrated = (mean_y + slope * (x - mean_x)).clip(0, 1).round(6)
    polars_sink(corpus, table.lazy().with_columns(calibrated=calibrated), output)


def lines(output: Path) -> int:
    import polars as pl

    return int(pl.scan_lines(output).select(pl.len()).collect().item())


JOBS = [
    Job("scan", lambda corpus: ["lt-scan"], "index", {"Polars": scan}),
    Job("split", lambda corpus: ["lt-split"], "{}", {"Polars": split}, lines),
    Job("calibrate", lambda corpus: ["lt-calibrate", "--apply", *corpus.joining], "{}", {"Polars": calibrate}, lines),
    Job("report", lambda corpus: ["lt-cert-report", "--format", "html"], "html", reads="result"),
]
