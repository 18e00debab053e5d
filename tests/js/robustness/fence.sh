#!/bin/sh
# Runs a command where it can reach nothing else. It is started by unshare, with its own users, processes, network and
# mounts. Usage: fence.sh EMPTY_FOLDER PROJECT BUILD_FOLDER COMMAND...
set -eu
PATH=$PATH:/usr/sbin:/sbin
root=$1 project=$2 build=$3
shift 3

share() {
  mkdir -p "$root$2"
  mount --rbind -o "$1" "$2" "$root$2"
}

mount -t tmpfs -o size=64m none "$root"
for folder in /usr /bin /lib /lib64 "$project" "$build"; do share ro "$folder"; done
if [ -d "$build/reports" ]; then share rw "$build/reports"; fi
cd "$root"
mkdir -p proc dev etc tmp fenced
mount -t proc -o ro none proc
touch dev/null
mount --bind /dev/null dev/null
echo '127.0.0.1 localhost' >etc/hosts
echo 'hosts: files' >etc/nsswitch.conf
ip link set lo up

# With a process group of its own, and not as process 1, which ignores signals.
setsid --wait unshare --root=. --wd=/fenced "$@"
exit
