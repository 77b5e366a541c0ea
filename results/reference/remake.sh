#!/usr/bin/env bash
# Remakes this folder: one run each of the suites peers and corners, and the README's figures. It
# takes about 20 minutes. Build with every peer first, and run nothing else meanwhile. After an
# interruption, run it again to go on.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."

reference=results/reference

for suite in peers corners; do
    result=build/reference-$suite.json
    if [[ -e $result || -e $result.journal ]]; then
        build/poolbench run --resume -o "$result"
    else
        build/poolbench run "$suite" -o "$result"
    fi
    xz -9e --stdout "$result" >"$reference/$suite.json.xz"
done

figures=$(mktemp -d)
build/poolbench plot build/reference-peers.json -o "$figures" --format png --figure ranking
build/poolbench plot build/reference-peers.json -o "$figures" --format png --figure creation,locks \
    --pool jdk8,jdk6,spawn
cp "$figures"/{ranking,creation,locks}.png "$reference"
rm -r "$figures" build/reference-{peers,corners}.json
