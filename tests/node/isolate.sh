#!/bin/sh
# Runs one test as an ordinary user, with loopback as its only network and with its writes discarded.
# sandbox.js starts this as pid 1 of new namespaces, so whatever a test leaves running ends with it.
# Usage: isolate.sh SCRATCH TESTS COMMAND...
set -e
scratch=$1 tests=$2
shift 2
ip link set lo up
for file in hosts resolv.conf passwd; do mount -n --bind "$scratch/$file" "/etc/$file"; done

mount -n -t tmpfs tmpfs /run
cd /run
mkdir -p suite/test home tmp test up1 work1 up2 work2
# By descriptor, since the options of an overlay cannot hold every path.
exec 3<"$scratch/test" 4<"$tests"
mount -n -t overlay overlay -o lowerdir=/proc/1/fd/3:/proc/1/fd/4,upperdir=up1,workdir=work1 suite/test
exec 3<&- 4<&-
mount -n -t overlay overlay -o lowerdir=/tmp,upperdir=up2,workdir=work2 /tmp
mount -n -o remount,bind,ro /

cd suite
ulimit -c 0
# `|| exit` keeps the shell from replacing itself: pid 1 would ignore the signals that a test sends to itself.
setsid unshare --map-user=1000 --map-group=1000 "$@" || exit
