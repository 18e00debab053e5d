#!/bin/sh
# Runs a command in a network namespace that has only loopback, with socket buffers of a fixed size and no delayed
# acknowledgements, so that what the kernel takes is the same in every run. Usage: fence.sh COMMAND...
set -eu
PATH=$PATH:/usr/sbin:/sbin
if [ "$1" = --inside ]; then
  shift
  ip link set lo up
  ip route replace local 127.0.0.1 dev lo table local quickack 1
  echo 4096 262144 262144 >/proc/sys/net/ipv4/tcp_wmem
  echo 4096 262144 262144 >/proc/sys/net/ipv4/tcp_rmem
elif unshare --map-root-user --net "$0" --inside true 2>/dev/null; then
  exec unshare --map-root-user --net "$0" --inside "$@"
else
  echo "No network namespace could be set up, so socket buffers will vary." >&2
fi
exec "$@"
