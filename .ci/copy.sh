# Takes a scratch folder off the arguments, and moves to a copy of the checkout there, so that work can go on meanwhile.
scratch=$(mkdir -p "${1:?Give a scratch folder first}" && cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."
mkdir -p "$scratch/checkout"
find "$scratch/checkout" -mindepth 1 -maxdepth 1 ! -name .venv -exec rm -r {} +
git ls-files -z --cached --others --exclude-standard | grep -zv '^\.venv' | tar -c --null --ignore-failed-read -T - | tar -x -C "$scratch/checkout"
cd "$scratch/checkout"
unset PYTHONPATH
