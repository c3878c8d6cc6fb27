#!/usr/bin/env bash
# Builds the wheel with maturin, and tests it in a new virtual environment far from the checkout:
# python/check.sh PROGRAM
set -euo pipefail
CGF_TEST_NODE=$(realpath "$1")
export CGF_TEST_NODE
package=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The wheel's crates have other features than the workspace's, so they are compiled again. To
# optimise them would take longer than it saves the tests.
plain=()
for crate in cgf-sim cgf-behavior cgf-terrain; do
    plain+=(--config "profile.dev.package.$crate.opt-level=0")
done
maturin build --quiet --locked --profile dev "${plain[@]}" --manifest-path "$package/Cargo.toml" --out "$work"

cd "$work"
python3 -m venv venv
venv/bin/pip install --quiet ./*.whl pytest mypy
venv/bin/python -m mypy.stubtest cgf_node._native
PYTHONDONTWRITEBYTECODE=1 venv/bin/pytest --quiet -p no:cacheprovider "$package/tests"
