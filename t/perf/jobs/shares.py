"""lt-ppi on a small sample. The peers refuse duplicate ids and count, but leave out the intervals.
Boxes have no shares, so there the figure is the machine's accuracy."""

import json
from pathlib import Path

from job import SAMPLE_SIZE, Corpus, Job
from peer import duckdb_items, polars_labels, polars_predictions, polars_scan, polars_tested


def write(output: str, said: list[tuple[str, int]], checked: list[tuple[object, object]]) -> None:
    """From the count of each of the machine's labels, and its label beside people's for each draw."""
    items, people = sum(count for _, count in said), [human for _, human in checked]
    rows = [
        {"label": label, "machine_only": count / items, "human_only": people.count(label) / len(checked)}
        for label, count in said
    ]
    right = sum(machine == human for machine, human in checked)
    Path(output).write_text(json.dumps({"metrics": {"estimates": rows or [{"label": None, "human_only": right / len(checked)}]}}))


def with_duckdb(corpus: Corpus, output: str) -> None:
    boxes = corpus.style.boxes
    duckdb = duckdb_items(corpus, f"{'CASE WHEN human IS NOT NULL THEN label END' if boxes else 'label'} AS label, human")
    said = [] if boxes else duckdb.execute("SELECT label, count(*) FROM items GROUP BY label").fetchall()
    write(output, said, duckdb.execute("SELECT label, human FROM items WHERE human IS NOT NULL").fetchall())


def with_polars(corpus: Corpus, output: str) -> None:
    predictions = polars_predictions(corpus)
    tested = polars_tested(corpus, predictions)
    joined = tested.join(polars_labels(corpus).lazy(), on="id").select("label", "human")
    checked, *said = polars_scan(predictions, joined, *([] if corpus.style.boxes else [tested.group_by("label").len()]))
    write(output, said[0].rows() if said else [], checked.rows())


def command(corpus: Corpus) -> list[str]:
    return ["lt-ppi", *corpus.joining, *["--estimand", "accuracy"] * corpus.style.boxes]


def shares(output: Path) -> object:
    rows = json.loads(output.read_text())["metrics"]["estimates"]
    return {
        (row["label"] and (row["label"], round(row["machine_only"], 9)), round(row["human_only"] * SAMPLE_SIZE))
        for row in rows
    }


JOBS = [Job("ppi", command, "jsonl", {"DuckDB": with_duckdb, "Polars": with_polars}, shares, everywhere=True)]
