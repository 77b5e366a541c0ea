#!/usr/bin/env bash
# Remakes this folder: one run of the peers suite, and the README's figures. It takes about 15
# minutes. Build with every peer first, and run nothing else meanwhile. After an interruption, run
# it again to go on.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."

reference=results/reference
result=build/reference.json

if [[ -e $result || -e $result.journal ]]; then
    build/poolbench run --resume -o "$result"
else
    build/poolbench run peers -o "$result"
fi
xz -9e --stdout "$result" >"$reference/peers.json.xz"

figures=$(mktemp -d)
build/poolbench plot "$result" -o "$figures" --format png --figure ranking
build/poolbench plot "$result" -o "$figures" --format png --figure creation \
    --pool jdk8,jdk6,single,steal,spawn
cp "$figures"/{ranking,creation}.png "$reference"
rm -r "$figures" "$result"
