#!/bin/sh
# Times the lt-* programs on PATH beside DuckDB, Polars, NumPy and SciPy. labeltest(7) describes the method.
set -eu

die() {
	echo "$0: $*" >&2
	exit 2
}

has_peers() {
	"$1" -c 'import duckdb, numpy, polars, scipy' 2>/dev/null
}

[ $# -ge 1 ] || die "usage: $0 FOLDER [--rows N] [--runs N] [JOB...]"
command -v lt-certify >/dev/null || die "the programs are not on PATH; run 'make bench'"
mkdir -p -- "$1"
folder=$(CDPATH='' cd -- "$1" && pwd)
shift
# Bytecode is kept out of the source tree. It must be kept somewhere, or each run of a peer would compile its library.
unset PYTHONDONTWRITEBYTECODE
export PYTHONPYCACHEPREFIX="$folder/pycache"

python=${PYTHON:-$folder/peers/bin/python}
if [ -z "${PYTHON:-}" ] && ! has_peers "$python" && command -v micromamba >/dev/null; then
	echo "Installing the peers in $folder/peers" >&2
	micromamba create -y -q -p "$folder/peers" --override-channels -c conda-forge \
		python=3.12 'python-duckdb>=1.5' 'polars>=1.44' 'numpy>=2' 'scipy>=1.13' >&2
fi
has_peers "$python" || die "the benchmark needs DuckDB, Polars, NumPy and SciPy. Install micromamba, or run:
  python3 -m venv peers && peers/bin/pip install 'duckdb>=1.5' 'polars>=1.44' 'numpy>=2' 'scipy>=1.13'
  PYTHON=\$PWD/peers/bin/python make bench"

exec "$python" "$(dirname -- "$0")/bench.py" "$folder" "$@"
