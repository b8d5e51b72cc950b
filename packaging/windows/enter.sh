#!/bin/sh
# enter.sh ROOT USER FOLDER [NAME=VALUE...] COMMAND...
# wine.py runs this in namespaces of its own, so the mounts and every process vanish when the command ends.
set -eu
root=$1 user=$2 folder=$3
shift 3
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
mount -t tmpfs tmpfs "$root/tmp"
# No exec: a change of user would cancel the signal by which unshare ends this process, and all others with it.
chroot --userspec="$user:$user" "$root" /usr/bin/env -i --chdir="$folder" \
    PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$@"
