# shellcheck shell=dash source-path=SCRIPTDIR
# Frames against RPMsg messages.
. ./common.sh

system
for _ in 1 2 3; do
    succeeds yoke run -- measure
    grep MB/s out
done
