# shellcheck shell=dash
# For the guest's scripts that use Yoke.
core=/sys/class/remoteproc/remoteproc0

step() {
    echo "$(cut -d' ' -f1 /proc/uptime) $*"
}

fail() {
    cat out
    echo "FAILED: $*"
    exit 1
}

# system [KEY: VALUE]... writes board.yaml as yoke.yaml, with these keys added to the core.
system() {
    cp board.yaml yoke.yaml
    for key; do
        sed -i "s/^    target: remoteproc/&\n    $key/" yoke.yaml
    done
}

succeeds() {
    timeout -s KILL 100 "$@" >out 2>&1 || fail "$*"
}

fails() {
    ! timeout -s KILL 100 "$@" >out 2>&1 || fail "this should have failed: $*"
}

says() {
    grep -q -e "$1" out || fail "the output lacks: $1"
}

core_is() {
    [ "$(cat $core/state)" = "$1" ] || fail "the core is $(cat $core/state), and not $1"
}
