#!/bin/busybox sh
# shellcheck shell=sh
# The first process of the guest that `.ci/extended guest` boots: 2 sockets of 4 cores, with SMT.
/bin/busybox --install -s /bin
export PATH=/bin HOME=/tmp
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t cgroup2 cgroup2 /sys/fs/cgroup

fail() {
    echo "$*"
    exit 1
}

# expect TEXT ARGUMENT... runs poolbench, which must succeed and print TEXT.
expect() {
    wanted=$1
    shift
    poolbench "$@" >out.txt 2>&1 && grep -qF -- "$wanted" out.txt && return
    cat out.txt
    fail "poolbench $* failed, or did not print: $wanted"
}

(
    set -e
    cd /tmp
    expect 'packages 2, NUMA nodes 2, cores 8, CPUs 16' machine
    expect 'pin spread' run scaling --dry-run
    expect 'Does placement matter' run --pool jdk8 --pool steal --workload flood \
        --sweep pin=placements --sweep workers=1 --rounds 2 --time 20ms -o placed.json
    # The producer is on CPU 0, so the kernel must have run the worker on its sibling, on the next
    # core, and in the other socket.
    for cpu in 1 2 8; do
        grep -qF "\"workers\":[\"$cpu\"]" placed.json || fail "no worker ran on CPU $cpu"
    done
    expect 'is best at' run --pool steal --workload flood:work=20us,workers-per-producer=4 \
        --sweep workers=1..cores --rounds 1 --time 20ms -o scaled.json
    expect 'two-pools' check --pool steal

    echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
    mkdir /sys/fs/cgroup/limited
    echo '250000 100000' >/sys/fs/cgroup/limited/cpu.max
    echo 0 >/sys/fs/cgroup/limited/cgroup.procs
    expect 'allows 2.5 of the 16 CPUs' machine
    expect 'flood/workers=2/jdk8' run --pool jdk8 --workload flood --sweep workers=cpus --dry-run
    expect '1 worker' run --pool jdk8 --workload flood --rounds 1 --time 20ms -o limited.json
    expect "this machine's 2.5 may be the limit" tune --pool jdk8 --workload open:rate=200,work=10ms \
        --target 'latency_p99_ns<1s' --dry-run
    echo 'guest passed'
)
poweroff -f
