"""What a file in jobs/ defines: JOBS, a list of Job. Files run in the order of their names."""

import operator
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TextIO

SAMPLE_SIZE = 600
SEED = 7
ERROR = 0.05
ALPHA = 0.1
SOURCE = "model-4"  # the one that is tested, where there are several


class Style(NamedTuple):
    """What the rows of a corpus are like."""

    name: str = "usual"
    ids: str = "usual"  # or short, or long
    digits: int = 6  # of a confidence
    quoted: float = 0  # the share of rows with a comma and quotes in a field; at 1, CSV quotes every cell
    text: bool = False
    classes: int = 3
    sources: int = 1
    boxes: bool = False
    thinning: int = 1  # long rows are this many times fewer

    @property
    def columns(self) -> list[str]:
        return ["id", "label", "confidence", *["source"] * (self.sources > 1), *self.fields]

    @property
    def fields(self) -> list[str]:
        return ["language", *["text"] * self.text]


STYLES = {
    style.name: style
    for style in (
        Style(),
        Style("short-ids", ids="short"),
        Style("long-ids", ids="long"),
        Style("2-digits", digits=2),
        Style("17-digits", digits=17),
        Style("5%-quoted", quoted=0.05),
        Style("all-quoted", quoted=1),
        Style("2KB-text", text=True, thinning=25),
        Style("classes", classes=1000),
        Style("9-sources", sources=9),
        Style("boxes", boxes=True, thinning=5),
    )
}


class Corpus(NamedTuple):
    """The inputs of one size and format, which corpus.py or shaped.py makes, and the way to read them."""

    folder: Path
    format: str  # csv, tsv or jsonl
    style: Style = Style()
    gzipped: bool = True
    piped: bool = False
    one_core: bool = False

    @property
    def ending(self) -> str:
        return self.format + ".gz" * self.gzipped

    @property
    def separator(self) -> str:
        return "\t" if self.format == "tsv" else ","

    @property
    def predictions(self) -> str:
        return str(self.folder / f"predictions.{self.ending}")

    @property
    def truth(self) -> str:
        return str(self.folder / "truth.parquet")

    @property
    def joining(self) -> list[str]:
        """The options that set one source beside the labels."""
        return ["--labels", self.labels, *["--source", SOURCE] * (self.style.sources > 1)]

    @property
    def labels(self) -> str:
        return str(self.folder / "labels.csv")

    @property
    def answers(self) -> str:
        """In place of labels, in the corpus of a Shape."""
        return str(self.folder / "answers.csv.gz")

    @property
    def result(self) -> str:
        return str(self.folder / "result.jsonl")

    @property
    def stored_index(self) -> str:
        return str(self.folder / "predictions.index")

    @property
    def foreign(self) -> str:
        """The only file in the corpus of a Foreign."""
        return str(self.folder / "foreign")


class Shape(NamedTuple):
    """The dimensions of a corpus and of the answers to a sample of it."""

    items: int
    sampled: int
    classes: int = 3
    groups: int = 8
    people: int = 1
    answers_per_item: int = 1
    probabilities: bool = False  # whether the predictions have p_ columns

    def tenth(self) -> "Shape":
        """Divides every dimension that is large."""
        return self._replace(**{name: size // 10 for name, size in self._asdict().items() if size >= 100})

    def small(self) -> "Shape":
        return self._replace(
            items=5000, sampled=400, classes=min(self.classes, 20), groups=8, people=min(self.people, 10)
        )


class Scene(NamedTuple):
    """In place of a Shape: one item, with this many boxes from the machine and as many from a person."""

    boxes: int
    dense: bool  # whether each box could pair with any other, or only with its neighbours

    def tenth(self) -> "Scene":
        return self._replace(boxes=self.boxes // 10)

    def small(self) -> "Scene":
        return self._replace(boxes=20)


class Foreign(NamedTuple):
    """A file in another tool's format, which stands in place of a Shape."""

    write: Callable[[TextIO, int], None]  # about so many bytes
    kilobytes: int = 500_000

    def tenth(self) -> "Foreign":
        return self._replace(kilobytes=self.kilobytes // 10)

    def small(self) -> "Foreign":
        return self._replace(kilobytes=200)


MANY_ROWS = Shape(5_000_000, 2000)
MANY_ROWS_PANEL = Shape(5_000_000, 2000, people=10, answers_per_item=5, probabilities=True)
MANY_GROUPS = Shape(1_000_000, 50_000, groups=1000)
MANY_CLASSES = Shape(1_000_000, 50_000, classes=1000)
CROWD = Shape(100_000, 40_000, people=500, answers_per_item=5, probabilities=True)
CROWD_MANY_CLASSES = CROWD._replace(classes=1000, probabilities=False)


class Job(NamedTuple):
    name: str
    # Our command, without its input and -o.
    command: Callable[[Corpus], list[str]]
    # The output's ending, in which {} stands for that of the predictions.
    ending: str
    # By peer, a function that does the same job and writes the given path. Each runs in a process of
    # its own, so it imports its library itself.
    peers: dict[str, Callable[[Corpus, str], None]] = {}
    # What is compared between our output and a peer's, and how.
    summary: Callable[[Path], object] = lambda output: None
    agree: Callable[[Any, Any], bool] = operator.eq
    # The property of Corpus that names our input.
    reads: str = "predictions"
    # A job with a shape has one peer. It runs at that size, a tenth of it and a small one, whatever --rows says.
    shape: Shape | Scene | Foreign | None = None
    # Whether it runs on every style and interface, and is held to half of a peer's time.
    everywhere: bool = False


def all_jobs() -> list[tuple[str, Job]]:
    """Each job, with the name of its module."""
    files = sorted(Path(__file__).with_name("jobs").glob("*.py"))
    modules = [f"jobs.{file.stem}" for file in files]
    return [(module, job) for module in modules for job in import_module(module).JOBS]
