# shellcheck shell=dash source-path=SCRIPTDIR
# The examples, with their sources as they are.
. ./common.sh

step "audio"
sed 's/CORE/FILTER/; s/core.elf/filter.elf/; s|/host|/audio-host|' board.yaml >yoke.yaml
echo '  - {name: METER, program: ./meter}' >>yoke.yaml
succeeds yoke run -- in.wav board.wav
sed -i '/remoteproc\|shared_memory/d; s/filter.elf/filter/' yoke.yaml
succeeds yoke run -- in.wav native.wav
succeeds cmp board.wav native.wav

step "SysLink"
sed 's/CORE/DSP/; s/core.elf/dsp.elf/; s|/host|/syslink-host|' board.yaml >yoke.yaml
succeeds yoke run
says '^gain 3: sum'
core_is offline
