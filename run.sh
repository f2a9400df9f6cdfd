#!/usr/bin/env bash
# ./run.sh                     resolve the pronouns of a short story
# ./run.sh test [OPTION...]    run the tests
# ./run.sh sample              train and score on the project's own sample
# ./run.sh models [NAME...]    rebuild the shipped models, or some; --help has the options
# ./run.sh english             the same for en; likewise english-accurate, portuguese, chinese and linker.
#                              With $CRFCOREF_MODEL, an English one or the linker goes there
# ./run.sh figures [WORD...]   measure the shipped models, and write the manual's tables
# ./run.sh linking             the accuracy tables of linking across documents
# ./run.sh NAME [OPTION...]    run experiments/NAME.ini, one of those below
# ./run.sh tables              run them all, and "linking"
#
# Results go to runs/. Each recipe sets up .venv, unless the active Python already has what it needs.
set -euo pipefail
if [[ -n ${CRFCOREF_CORPORA:-} && $CRFCOREF_CORPORA != /* ]]; then CRFCOREF_CORPORA=$PWD/$CRFCOREF_CORPORA; fi
CRFCOREF_CORPORA=${CRFCOREF_CORPORA:-$HOME/.cache/crfcoref/corpora}
cd "$(dirname "$0")"
RUNS=${CRFCOREF_RUNS:-runs}

has() {
    "$1" -c 'import sys, importlib.metadata as m; [m.version(name) for name in sys.argv[1:]]' "${@:2}" 2>/dev/null
}

# set_up EXTRAS [PACKAGE...]: choose a Python that has crfcoref and the packages, which the extras bring.
set_up() {
    local extras=$1
    shift
    for PYTHON in python3 .venv/bin/python; do
        if has "$PYTHON" crfcoref "$@"; then return; fi
    done
    echo "Installing into .venv" >&2
    python3 -m venv .venv
    .venv/bin/pip install --quiet --disable-pip-version-check -e ".${extras:+[$extras]}" "$@"
}

crfcoref() { "$PYTHON" -m crfcoref "$@"; }

recipe_story() {
    set_up ""
    crfcoref tag corpora/sample/story.txt --to view
    echo
    crfcoref resolve corpora/sample/story.txt
}

recipe_test() {
    set_up test pytest pytest-timeout hypothesis networkx pandas scorch udapi udtools
    "$PYTHON" -m pytest "$@"
}

recipe_sample() {
    set_up ""
    crfcoref train all @sample-train --dev @sample-test -o "$RUNS/sample"
}

recipe_models() {
    set_up accurate huggingface_hub onnx onnxruntime tokenizers
    exec "$PYTHON" -m crfcoref.training.recipe --runs "$RUNS/models" "$@"
}

one_model() { recipe_models "$@" ${CRFCOREF_MODEL:+--output "$CRFCOREF_MODEL"}; }
recipe_english() { one_model en "$@"; }
recipe_english-accurate() { one_model en-accurate "$@"; }
recipe_portuguese() { recipe_models pt pt-accurate "$@"; }
recipe_chinese() { recipe_models zh zh-accurate "$@"; }
recipe_linker() { one_model crossdoc "$@"; }

recipe_figures() {
    set_up accurate,parquet onnxruntime pyarrow
    "$PYTHON" benchmarks/figures.py "$@"
}

recipe_linking() {
    set_up ""
    "$PYTHON" benchmarks/link.py accuracy
}

experiment() {
    if grep -qE -- "-(accurate|large)" "experiments/$1.ini"; then
        set_up accurate,plots onnxruntime matplotlib
    else
        set_up plots matplotlib
    fi
    crfcoref experiment "experiments/$1.ini" -o "$RUNS/experiments/$1" "${@:2}"
}

recipe_tables() {
    for file in experiments/*.ini; do experiment "$(basename "$file" .ini)" "$@"; done
    recipe_linking
}

usage() {
    sed -n '2,/^set /s/^# \{0,1\}//p' run.sh
    echo
    for file in experiments/*.ini; do
        printf '  %-22s %s\n' "$(basename "$file" .ini)" "$(sed -n 's/^title *= *//p' "$file")"
    done
}

name=${1:-story}
if declare -F "recipe_$name" >/dev/null; then
    "recipe_$name" "${@:2}"
elif [[ -f experiments/$name.ini ]]; then
    experiment "$@"
elif [[ $name == -h || $name == --help || $name == help ]]; then
    usage
else
    { echo "error: no recipe named \"$name\"." && usage; } >&2
    exit 1
fi
