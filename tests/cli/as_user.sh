#!/bin/bash
# as_user.sh BUILD TEST [ARGS]: runs a test in a copy of the build that anyone can read, and never as root.
# TEST is relative to that copy; its arguments are the copy and then ARGS.
set -euo pipefail
build=$1
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir "$copy/tests"
cp -rL "$build"/{bin,lib,include} "$copy"
cp -r "$(dirname "$0")"/../{cli,toolchain} "$copy/tests"
cp "$build"/tests/{cli,control}/programs/* "$copy/bin"
chmod -R a+rX "$copy"
cd "$copy"
user=()
((EUID != 0)) || user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
PATH=$copy/bin:$PATH "${user[@]}" "$copy/$2" "$copy" "${@:3}"
