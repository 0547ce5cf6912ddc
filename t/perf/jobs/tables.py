"""Other programs that pass over a whole corpus. They have no peers."""

from job import Job

JOBS = [
    Job("scan", lambda corpus: ["lt-scan"], "index"),
    Job("split", lambda corpus: ["lt-split"], "{}.gz"),
    Job("calibrate", lambda corpus: ["lt-calibrate", "--apply", "--labels", corpus.labels], "{}.gz"),
]
