#!/bin/bash
# The Cell SDK's commands, as typed on a Cell. Usage: tools.sh BUILD TARGET
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/toolchain/common.sh
source "$here/../toolchain/common.sh"
PATH=$build/libexec/yoke/cell:${PATH#*:}
if [[ $1 != native ]]; then export YOKE_SPU_TARGET=$1; fi

declare -A machines=([native]=ELF64 [rv32]=RISC-V [m33]=ARM)

cp "$here"/tutorial/* .
expect 0 '' spu-gcc hello_spe.c -o hello.spe
expect 0 '' ppu-embedspu hello_spe_handle hello.spe hello.spe.o
expect 0 '' ppu-gcc hello_ppe.c hello.spe.o -lspe2 -o hello
expect 0 'Hello world!' ./hello
expect 0 'Hello world!' elfspe hello.spe
expect 0 "${machines[$1]}" readelf -h hello.spe

echo 'char big[256 * 1024]; int main(void) { return big[1]; }' >big.c
expect 1 'local store' spu-gcc big.c

cat >library.c <<'END'
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#ifndef __SPU__
#error
#endif
int main(int count, char **arguments)
{
    double *root = malloc(sizeof *root);
    *root = sqrt(count);
    printf("%.3f %d %d\n", *root, isnan(sqrt(-*root)) != 0, BYTE_ORDER == LITTLE_ENDIAN);
    return 0;
}
END
expect 0 '' spu-gcc library.c -lm -o library.spe
expect 0 '1.414 1 1' elfspe library.spe two

if [[ $1 != native ]]; then
    echo "cores: [{name: SPU, target: $1, program: hello.spe}]" >yoke.yaml
    expect 1 "a context's program" "$build/bin/yoke" run
    rm yoke.yaml
fi

cp "$here"/../../examples/cell/{Makefile,*.[ch]} .
expect 0 '' env -u MAKEFLAGS make --silent
expect 0 '4096 x 83 pixels on 8 SPEs: 0 wrong' ./median 83

[[ $1 == native ]] || exit 0
expect 0 '' gcc -I"$build/include" -I"$build/include/yoke-spe" hello_ppe.c hello.spe.o -L"$build/lib" -lspe2 -o plain
expect 0 'Hello world!' ./plain
echo '#include <vector>
int main() { try { std::vector<char> large(300000); } catch (std::bad_alloc &) { return 3; } }' >new.cpp
expect 0 '' spu-gcc new.cpp -lstdc++ -o new.spe
cat >twice.c <<'END'
#include <libspe2.h>
int main(void)
{
    spe_context_ptr_t spe = spe_context_create(0, NULL);
    spe_stop_info_t info;
    spe_program_load(spe, spe_image_open("new.spe"));
    for (int run = 0; run < 2; run++)
        if (spe_context_run(spe, &(unsigned){SPE_DEFAULT_ENTRY}, 0, NULL, NULL, &info) == 0)
            printf("%d", info.result.spe_exit_code);
}
END
expect 0 '' ppu-gcc twice.c -o twice
expect 0 33 ./twice
expect 0 '' spu-gcc -static -Wl,--fatal-warnings hello_spe.c -o static.spe
expect 0 'Hello world!' elfspe static.spe
cat >mistake.c <<'END'
#include <spu_mfcio.h>
_Alignas(16) char buffer[32];
int main(void) { MISTAKE; }
END
explains() {
    expect 0 '' spu-gcc -DMISTAKE="$2" mistake.c -o new.spe
    expect 0 "$1" ./twice
}
explains 'bad size' 'mfc_get(buffer, 16, 24, 0, 0, 0)'
explains 'or tag' 'mfc_get(buffer, 16, 16, 32, 0, 0)'
explains 'bad access' 'mfc_get(0, 16, 16, 0, 0, 0)'
explains 'waited for' 'mfc_read_tag_status()'
expect 1 Usage elfspe
expect 1 Usage embedspu -m32 hello.spe out.o
expect 1 missing.spe embedspu handle missing.spe out.o

echo 'unsigned address(void *buffer) { return (unsigned)buffer; }' >cut.c
expect 1 pointer-to-int-cast ppu-gcc -m32 -c cut.c
printf '#include <spu_mfcio.h>\nmfc_list_element_t element = {0, 0, 16, 128};\n' >list.c
expect 1 designated-init spu-gcc -c list.c
printf '#include <spu_mfcio.h>\n#include <libspe2.h>\n#include <vector>\n' >both.cpp
expect 0 '' spu-gcc -Wall -I"$build/include/yoke-spe" -c both.cpp

# A big-endian ELF32 executable for machine 23, with one segment that holds its headers.
words() { for word; do printf "%b" "\x${word:0:2}\x${word:2:2}\x${word:4:2}\x${word:6:2}"; done; }
{
    words 7f454c46 01020100 00000000 00000000 00020017 00000001 00000000 00000034 00000000 00000000
    words 00340020 00010028 00000000
    words 00000001 00000000 00000000 00000000 00000054 00000054 00000005 00000080
} >real.spe
chmod +x real.spe
expect 1 'we do not run SPU binaries' elfspe real.spe
expect 1 'we do not run SPU binaries' embedspu handle real.spe out.o
