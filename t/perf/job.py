"""What a file in jobs/ defines: JOBS, a list of Job. Files run in the order of their names."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

SAMPLE_SIZE = 600
SEED = 7
ERROR = 0.05
ALPHA = 0.1


class Corpus(NamedTuple):
    """The inputs of one size and format, which corpus.prepare makes."""

    folder: Path
    format: str  # csv or jsonl

    @property
    def predictions(self) -> str:
        return str(self.folder / f"predictions.{self.format}.gz")

    @property
    def labels(self) -> str:
        return str(self.folder / "labels.csv")

    @property
    def result(self) -> str:
        return str(self.folder / "result.jsonl")

    @property
    def index(self) -> str:
        return str(self.folder / "predictions.index")


class Job(NamedTuple):
    name: str
    # Our command, without its input and -o.
    command: Callable[[Corpus], list[str]]
    # The output's ending, in which {} stands for the corpus's format.
    ending: str
    # By peer, a function that does the same job and writes the given path. Each runs in a process of
    # its own, so it imports its library itself.
    peers: dict[str, Callable[[Corpus, str], None]] = {}
    # What must be equal in our output and a peer's.
    summary: Callable[[Path], object] = lambda output: None
    reads_index: bool = False


def all_jobs() -> list[tuple[str, Job]]:
    """Each job, with the name of its module."""
    files = sorted(Path(__file__).with_name("jobs").glob("*.py"))
    modules = [f"jobs.{file.stem}" for file in files]
    return [(module, job) for module in modules for job in import_module(module).JOBS]
