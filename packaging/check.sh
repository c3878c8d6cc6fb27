#!/usr/bin/env bash
# Runs a packaged or installed program far from the checkout: packaging/check.sh PACKAGE.deb|PROGRAM
set -euo pipefail
program=$(realpath "$1")
work=$(mktemp -d)
trap 'kill $(jobs -p) 2> /dev/null || true; rm -rf "$work"' EXIT
cd "$work"

if [[ $program == *.deb ]]; then
    dpkg-deb --extract "$program" .
    dpkg-deb --control "$program" control
    grep -Eq '^Maintainer: .+ <.+@.+>$' control/control
    zcat usr/share/doc/cgf-node/changelog.gz | dpkg-parsechangelog -l- -S Version | grep -q .
    test -f usr/lib/systemd/system/cgf-node.service
    grep -q try-restart control/postinst
    sh -n control/postrm
    program=$work/usr/bin/cgf-node
    "$program" check etc/cgf-node/*.toml
    zgrep -q -e 'rotate' usr/share/man/man1/cgf-node-run.1.gz
    bash -n usr/share/bash-completion/completions/cgf-node
fi

"$program" demo --socket console --duration 1m --set network.port=$((31000 + $$ % 1000)) --set view.listen=off &
ctl() { "$program" ctl --socket console --json "$@"; }
ctl --wait-ready 30s behave A1 wander
ctl step 30s
ctl types | grep -q '"t72"'
ctl stack A1 | grep -q wander
ctl shutdown
wait $!
