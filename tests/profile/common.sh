# shellcheck shell=bash
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=../toolchain/common.sh
. "$here/../toolchain/common.sh"
unset YOKE_CORE

# holds FILTER [JQ-OPTION...]: jq finds it true of profile.json.
holds() {
    jq -e "$@" profile.json >/dev/null || fail "not true of the profile: $*"
}
