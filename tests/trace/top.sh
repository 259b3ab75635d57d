#!/bin/bash
# top.sh BUILD TARGET: `yoke top` in a real terminal.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
export LC_ALL=C.UTF-8
offloader=

terminal() {
    tmux -S "$scratch/tmux" -f /dev/null "$@"
}

clean_up() {
    terminal kill-server || true
    [[ -z $offloader ]] || kill "$offloader"
    yoke down || true
    rm -rf "$scratch"
}
trap 'clean_up 2>/dev/null' EXIT

on_screen() {
    terminal capture-pane -p >screen && grep -Eq -- "$1" screen
}

off_screen() {
    ! on_screen "$1"
}

some='[1-9][0-9]*'
pair 'ping, 0, 1'
expect 2 '--interval takes' yoke top -n 0
terminal new-session -d -x 110 -y 100 'yoke top -n 0.1; echo "status $?"; sleep 60'
eventually on_screen 'yoke.yaml is not running'

yoke up
eventually on_screen "^  DSP +$target +running +[0-9]+% +$some +$some +[01] +0$"
eventually on_screen "^  answers +HOST +[01] +$some +$some$"
eventually on_screen '^  blocks +HOST .* 64 +8 +[78]$'
eventually on_screen '"requests \\"\\u001B\[2J"'
yoke top -n 0.1 >tables
grep -Eq '^  HOST +native +running +[0-9]+% ' tables

# A reader that has stopped leaves its queue a message deep, and a block in use.
process=$(yoke status --json | jq '.cores[1].process')
kill -STOP "$process"
eventually on_screen "^  DSP +$target +running +0% +0 +0 +[01] +0$"
eventually on_screen '^  blocks +HOST .* 64 +8 +7$'
yoke restart DSP
eventually on_screen "^  DSP +$target +running .* 1$"

"$build/tests/trace/offloader" "$build/tests/trace/offloaded-$target" >/dev/null 2>&1 &
offloader=$!
yoke down
eventually on_screen "^  offloader +$offloader\.0 +- +empty +- "
eventually on_screen "^  offloader +$offloader\.1 +$target +failed .* 1$"
eventually on_screen "^  offloader +$offloader\.2 +$target +running +[0-9]+% +$some +$some +[0-4] +[01] +0$"
off_screen '^cores:'

terminal resize-window -x 40 -y 4
eventually on_screen 'more below'
terminal send-keys Down
eventually off_screen 'yoke top'
terminal send-keys q
eventually on_screen 'status 0'
