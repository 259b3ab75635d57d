# shellcheck shell=bash
# Sourced by a test whose arguments are a build variant and the folder of the programs.
# shellcheck source=tests/port/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../port/common.sh"
export target=${1/asan/native} built=$2 programs=$2/$1
