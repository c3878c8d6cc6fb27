#!/usr/bin/env bash
# Checks that the last commit can be packaged as crates, and installed from a git URL and run.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cargo package --locked --workspace
cargo install --locked --git "file://$PWD" --root "$root" --target-dir target cgf-node
packaging/check.sh "$root/bin/cgf-node"
