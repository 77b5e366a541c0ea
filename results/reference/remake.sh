#!/usr/bin/env bash
# Remakes this folder: one run of the standard suite with every peer, and the README's figures.
# It takes about 20 minutes on 2 cores. Run `./quickstart peers` first, for the build, and nothing
# else meanwhile. After an interruption, run it again to go on.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."

reference=results/reference
result=build/reference.json
pools=(jdk8 jdk6 single steal spawn tbb glib libuv asio jvm-tpe jvm-forkjoin)

if [[ -e $result || -e $result.journal ]]; then
    build/poolbench run --resume -o "$result"
else
    build/poolbench run standard --rounds 11 "${pools[@]/#/--pool=}" -o "$result"
fi
xz -9e --stdout "$result" >"$reference/standard.json.xz"

figures=$(mktemp -d)
build/poolbench plot "$result" -o "$figures" --format png --figure throughput-workers
build/poolbench plot "$result" -o "$figures" --format png --figure creation \
    --pool jdk8 --pool jdk6 --pool single --pool steal --pool spawn
cp "$figures"/{throughput-workers,creation}.png "$reference"
rm -r "$figures" "$result"
