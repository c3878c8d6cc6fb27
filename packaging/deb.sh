#!/usr/bin/env bash
# Builds a Debian package, and prints its path: packaging/deb.sh [PROGRAM [FOLDER]]
# With no PROGRAM, it makes a release build first. It needs dpkg-dev.
set -euo pipefail
umask 022
source=$(realpath "$(dirname "$0")/..")
if [[ $# == 0 ]]; then
    cargo build --release --locked --manifest-path "$source/Cargo.toml" --target-dir "$source/target" -p cgf-node
fi
program=$(realpath "${1:-$source/target/release/cgf-node}")
folder=$(realpath -m "${2:-$source/target/debian}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/cgf-node
share=$root/usr/share

install -Ds "$program" "$root/usr/bin/cgf-node"
install -Dm644 -t "$root/usr/lib/systemd/system" "$source/packaging/cgf-node.service"
install -Dm644 -t "$share/doc/cgf-node" "$source/README.md" "$source"/LICENSE-*
cp -r --no-preserve=mode "$source"/{docs,configs,scenarios} "$share/doc/cgf-node"
cat "$source"/LICENSE-* > "$share/doc/cgf-node/copyright"

# generate FILE WHAT...
generate() {
    mkdir -p "$(dirname "$1")"
    "$program" generate "${@:2}" > "$1"
}
generate "$share/bash-completion/completions/cgf-node" completions bash
generate "$share/zsh/vendor-completions/_cgf-node" completions zsh
generate "$share/fish/vendor_completions.d/cgf-node.fish" completions fish
generate "$share/cgf-node/config.schema.json" schema config
generate "$share/cgf-node/scenario.schema.json" schema scenario
"$program" generate man "$share/man/man1"
gzip -9n "$share"/man/man1/*
"$program" demo --save "$root/etc/cgf-node" > /dev/null

# dpkg-shlibdeps wants to be in a source package.
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/cgf-node")
version=$("$program" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
# The project has no mailbox, so the default address is one that can never exist.
maintainer="${DEBFULLNAME:-The cgf-node project} <${DEBEMAIL:-cgf-node@maintainer.invalid}>"
gzip -9n > "$share/doc/cgf-node/changelog.gz" <<END
cgf-node ($version) unstable; urgency=medium

  * Package of cgf-node $version.

 -- $maintainer  $(date -R -d "@${SOURCE_DATE_EPOCH:-$(date -r "$program" +%s)}")
END
size=$(du -sk "$root" | cut -f1)
mkdir "$root/DEBIAN"
(cd "$root" && find etc -type f -printf '/%p\n') > "$root/DEBIAN/conffiles"
cat > "$root/DEBIAN/control" <<END
Package: cgf-node
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $size
Depends: ${depends#shlibs:Depends=}
Section: net
Priority: optional
Description: computer-generated-forces node for DIS and SIMNET networks
 Puts simulated vehicles and units on a training network, tracks what others
 send, and takes orders over a control socket. The service is not started
 until it is enabled.
END
cat > "$root/DEBIAN/prerm" <<'END'
#!/bin/sh
set -e
if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
    systemctl disable --now cgf-node.service || true
fi
END
cat > "$root/DEBIAN/postinst" <<'END'
#!/bin/sh
set -e
if [ "$1" = configure ] && [ -d /run/systemd/system ]; then
    systemctl daemon-reload || true
    # After an upgrade, a service that is running goes over to the new program.
    if [ -n "$2" ]; then
        systemctl try-restart cgf-node.service || true
    fi
fi
END
cat > "$root/DEBIAN/postrm" <<'END'
#!/bin/sh
set -e
if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
    systemctl daemon-reload || true
fi
END
chmod 755 "$root"/DEBIAN/{prerm,postinst,postrm}

mkdir -p "$folder"
package=$folder/cgf-node_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$root" "$package" >&2
echo "$package"
