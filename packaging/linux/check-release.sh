#!/usr/bin/env bash
# As root, with debootstrap installed: check-release.sh PACKAGE.deb [MIRROR]
# Installs the package in a minimal Debian without Python, runs its self-test there as an ordinary user with no
# network, and checks that removing it leaves nothing behind.
set -euo pipefail
package=$(realpath "$1")
root=$(mktemp -d "${TMPDIR:-/var/tmp}/precedent-root.XXXXXX")
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

debootstrap --variant=minbase bookworm "$root" "${@:2}" >/dev/null
cp "$package" "$root/tmp/precedent.deb"

# The mounts live in a namespace of their own, and vanish with it.
inside() {
    unshare --mount "${isolation[@]}" sh -c 'mount -t proc proc "$0/proc" && exec chroot "$0" "$@"' "$root" \
        /usr/bin/env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive "$@"
}
expect_none() {
    found=$(find "${@:2}")
    if [[ $found ]]; then
        printf '%s:\n%s\n' "$1" "$found" >&2
        exit 1
    fi
}

isolation=()
inside apt-get -qq install --yes --no-install-recommends /tmp/precedent.deb >/dev/null
inside useradd --create-home estimator
# Before the X server brings in libraries that the package may have forgotten to declare:
libraries=$(inside sh -c 'cd /opt/precedent/_internal && LD_LIBRARY_PATH=. ldd PySide6/Qt/plugins/platforms/libqxcb.so')
if grep 'not found' <<<"$libraries"; then
    exit 1
fi
inside apt-get -qq install --yes --no-install-recommends xvfb xauth shared-mime-info desktop-file-utils >/dev/null
if compgen -G "$root/usr/bin/python*"; then
    echo "Python is installed, so this proves nothing." >&2
    exit 1
fi
inside desktop-file-validate /usr/share/applications/precedent.desktop
grep -q 'application/x-precedent:\*.precedent' "$root/usr/share/mime/globs"
grep -q 'application/x-precedent=precedent.desktop' "$root/usr/share/applications/mimeinfo.cache"

isolation=(--net)
inside su estimator -c 'cd && xvfb-run --auto-servernum precedent self-test'
expect_none "Written outside the user's home" \
    "$root" -xdev -uid "$(inside id -u estimator)" -not -path "$root/home/*" -not -path "$root/tmp/.X11-unix"

inside dpkg --purge precedent >/dev/null
expect_none "Left behind" "$root" -iname '*precedent*' '(' -path "$root/opt/*" -o -path "$root/usr/*" ')'
echo "The release check passed."
