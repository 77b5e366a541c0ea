#!/usr/bin/env bash
# exports.sh ARCHIVE INCLUDE_DIRECTORY NM CC [FLAG]
# Links a user's file that takes the address of every exported name, which the public headers must
# therefore declare, and that defines every other name in the archive for itself.
set -euo pipefail
archive=$1 include=$2 nm=$3
compile=("$4" ${5:+"$5"} -std=c11 -pthread -I "$include")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# names FILE [NM_OPTION...] leaves out the compiler's own, which no C program may define.
names() {
    "$nm" --defined-only "$@" | awk '$3 ~ /^[a-z][a-z0-9_]*$/ { print $3 }' | sort -u
}

names "$archive" --extern-only >"$scratch/exported"
names "$archive" | comm -23 - "$scratch/exported" >"$scratch/internal"
grep -qx pool_create "$scratch/exported"
{
    for header in "$include"/pools/*.h; do
        echo "#include <pools/${header##*/}>"
    done
    sed 's/.*/void *use_&(void) { return (void *)\&&; }/' "$scratch/exported"
    # An unoptimised archive has local copies of the headers' inline functions.
    { echo ring_free && grep -vxE 'pool_(execute|offers_.*)' "$scratch/internal"; } | sort -u | sed 's/.*/void &(void) {}/'
    echo 'int main(void) { return 0; }'
} >"$scratch/user.c"

"${compile[@]}" "$scratch/user.c" "$archive" -o "$scratch/user"

# A user's shared library passes on no more than the archive exports.
"${compile[@]}" -shared -Wl,--whole-archive "$archive" -Wl,--no-whole-archive -o "$scratch/user.so"
names "$scratch/user.so" --dynamic | diff - "$scratch/exported"
