#!/bin/bash
# iDMA without a system file.
# shellcheck source=tests/ameba/common.sh
source "$(dirname "$0")/common.sh"

expect 0 yoke exec "$programs/idma"
equals out <<<passed
expect 0 yoke exec "$programs/caches"
equals out <<<passed
expect 0 yoke exec "$programs/channels"
equals out <<<abcdefg
fails "idma_pause: there is only channel 0" yoke exec "$programs/channels" bad
