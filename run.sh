#!/usr/bin/env bash
# ./run.sh                     resolve the pronouns of a short story
# ./run.sh test [OPTION...]    run the tests
# ./run.sh sample              train and score on the project's own sample
# ./run.sh english             rebuild the shipped English model from $CRFCOREF_CORPORA
# ./run.sh english-accurate    rebuild en-accurate, after "english"
# ./run.sh portuguese          rebuild pt and pt-accurate
# ./run.sh chinese             rebuild zh and zh-accurate
# ./run.sh linker              rebuild the shipped linker of entities across documents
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

need() {
    [[ -d $1 ]] || { echo "error: $1 is missing. Set CRFCOREF_CORPORA: see docs/training.md." >&2 && exit 1; }
}

# step DIR ARGUMENT...: train into DIR, unless an interrupted run already has.
step() { [[ -f $1/card.json ]] || crfcoref train "${@:2}" -o "$1"; }

recipe_story() {
    set_up ""
    crfcoref tag corpora/sample/story.txt --to view
    echo
    crfcoref resolve corpora/sample/story.txt
}

recipe_test() {
    set_up test pytest pytest-timeout hypothesis pandas scorch udapi
    "$PYTHON" -m pytest "$@"
}

recipe_sample() {
    set_up ""
    crfcoref train all @sample-train --dev @sample-test -o "$RUNS/sample"
}

recipe_english() {
    local work=$RUNS/english roberta=${CRFCOREF_ROBERTA:-} masc=${CRFCOREF_MASC:-$CRFCOREF_CORPORA/en/masc_tagged}
    for folder in lexicons en/gum en/ewt en/litbank en/gap; do
        need "$CRFCOREF_CORPORA/$folder"
    done
    local texts=(--unlabelled @litbank-train --unlabelled @gap-development) more=()
    [[ -d $masc ]] || echo "warning: $masc is missing, so this model learns from less text than the shipped one." >&2
    set_up accurate huggingface_hub onnx onnxruntime tokenizers
    if [[ -z $roberta ]]; then
        echo "Fetching FacebookAI/roberta-base (500 MB, once), for word clusters" >&2
        roberta=$("$PYTHON" -c 'from huggingface_hub import snapshot_download as get
print(get("FacebookAI/roberta-base", allow_patterns=["vocab.json", "model.safetensors"]))')
    fi
    if [[ -f $work/finished ]]; then rm -r "$work"; fi
    local extra=(--extra @litbank-train --extra @gap-development --folds "$work/folds")
    step "$work/lexicon" lexicon "$CRFCOREF_CORPORA/lexicons" --encoder "$roberta"
    if [[ -d $masc ]]; then
        "$PYTHON" corpora/masc.py "$masc" "$work/masc"
        more=(--unlabelled "$work/masc")
    fi
    step "$work/syntax" syntax @gum-train @ewt --base "$work/lexicon" --dev @gum-dev --folds "$work/folds" \
        "${texts[@]}" "${more[@]}"
    step "$work/coref" coref @ontogum-train --base "$work/syntax" --dev @ontogum-dev "${extra[@]}" \
        "${texts[@]}" --unlabelled @ewt "${more[@]}"
    step "$work/linkers" linkers @ontogum-train --base "$work/coref" "${extra[@]}"
    crfcoref train discourse @gum-train --extra @sample-connectives --base "$work/linkers" --dev @gum-dev \
        --unlabelled @ewt "${more[@]}" --folds "$work/folds" -o "${CRFCOREF_MODEL:-crfcoref/models/en}"
    touch "$work/finished"
}

# front_end LANG CORPUS...: a lexicon and front end, and the English pronoun stages that the language borrows.
front_end() {
    local lang=$1 english=(@ontogum-train --extra @gap-development) xlmr
    for folder in lexicons "$lang" en/gum en/gap; do
        need "$CRFCOREF_CORPORA/$folder"
    done
    set_up accurate huggingface_hub jieba onnx onnxruntime tokenizers
    xlmr=$("$PYTHON" -c 'from huggingface_hub import snapshot_download as get
print(get("FacebookAI/xlm-roberta-base", allow_patterns=["tokenizer.json", "model.safetensors"]))')
    step "$RUNS/neutral" speakers,candidates,anaphoricity,contenders,tournament,confidence,referents,participants \
        "${english[@]}" --base en --templates templates/neutral
    step "$RUNS/neutral-accurate" candidates,anaphoricity "${english[@]}" --base "$RUNS/neutral" \
        --encoder FacebookAI/xlm-roberta-base --templates templates/neutral-accurate
    step "$RUNS/$lang/lexicon" lexicon "$CRFCOREF_CORPORA/lexicons" --lang "$lang" --encoder "$xlmr"
    step "$RUNS/$lang/syntax" syntax "${@:2}" --base "$RUNS/$lang/lexicon"
}

recipe_english-accurate() {
    local work=$RUNS/english-accurate
    local extra=(--extra @litbank-train --extra @gap-development) folds=(--folds "$work/folds")
    [[ -f $RUNS/english/syntax/card.json ]] || { echo "error: run ./run.sh english first." >&2 && exit 1; }
    set_up accurate onnx onnxruntime tokenizers
    if [[ -f $work/finished ]]; then rm -r "$work"; fi
    step "$work/syntax" tags,parser,deprels,entities @gum-train --base "$RUNS/english/syntax" "${folds[@]}" \
        --encoder FacebookAI/roberta-base
    step "$work/teacher" coref @ontogum-train --base "$work/syntax" "${extra[@]}" "${folds[@]}"
    local texts=(--teacher "$work/teacher" --unlabelled @ewt)
    if [[ -d $RUNS/english/masc ]]; then texts+=(--unlabelled "$RUNS/english/masc"); fi
    step "$work/coref" coref @ontogum-train --base "$work/syntax" --dev @ontogum-dev "${extra[@]}" "${folds[@]}" \
        "${texts[@]}"
    step "$work/discourse" discourse @gum-train --extra @sample-connectives --base "$work/coref" "${folds[@]}"
    # EWT comes last, as cross-validating on it would triple the cost.
    crfcoref train tags,parser,deprels @gum-train @ewt --base "$work/discourse" --dev @gum-dev \
        -o "${CRFCOREF_MODEL:-crfcoref/models/en-accurate}"
    touch "$work/finished"
}

recipe_portuguese() {
    local work=$RUNS/pt stages=mentions,boundaries,phrases,candidates,referents
    local chains=(@corref-train --extra @parcor-dev --base "$work/discourse" --dev @corref-test)
    front_end pt @bosque-train @uner-pt --dev @bosque-dev
    step "$work/discourse" discourse @crpc-train --base "$work/syntax" --dev @crpc-test
    crfcoref train "$stages,anaphoricity" "${chains[@]}" --borrow "$RUNS/neutral" -o crfcoref/models/pt
    step "$work/accurate" "$stages" "${chains[@]}" --borrow "$RUNS/neutral-accurate"
    crfcoref train connective @crpc-train --base "$work/accurate" --dev @crpc-test -o crfcoref/models/pt-accurate
}

recipe_chinese() {
    local work=$RUNS/zh
    local spans=(mentions,boundaries @mmc-train --base "$work/discourse" --templates templates/zh)
    front_end zh @gsd-train @uner-zh --dev @gsd-dev
    step "$work/discourse" discourse @tedcdb-train --base "$work/syntax" --dev @tedcdb-test
    step "$work/mentions" "${spans[@]}" --borrow "$RUNS/neutral"
    crfcoref train candidates @cluewsc @mmc-train --base "$work/mentions" --dev @mmc-test -o crfcoref/models/zh
    step "$work/accurate" "${spans[@]}" --borrow "$RUNS/neutral-accurate" --dev @mmc-test
    crfcoref train connective @tedcdb-train --base "$work/accurate" --dev @tedcdb-test -o crfcoref/models/zh-accurate
}

recipe_linker() {
    set_up ""
    "$PYTHON" -m crfcoref.training.crossdoc.model "${CRFCOREF_MODEL:-crfcoref/models/crossdoc}"
}

recipe_linking() {
    set_up ""
    "$PYTHON" benchmarks/link.py accuracy
}

experiment() {
    if grep -q -- -accurate "experiments/$1.ini"; then set_up accurate onnxruntime; else set_up ""; fi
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
