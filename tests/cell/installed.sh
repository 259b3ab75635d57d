#!/bin/bash
# An install builds Cell programs as typed, and they run for an ordinary user once the install is gone.
# Usage: installed.sh BUILD [FIRMWARE-TARGET...]
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/toolchain/common.sh
source "$here/../toolchain/common.sh"
cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first "moved here"
PATH="$scratch/moved here/libexec/yoke/cell:${PATH#*:}"

cp "$here"/tutorial/* .
expect 0 '' spu-gcc hello_spe.c -o hello.spe
expect 0 '' ppu-embedspu hello_spe_handle hello.spe hello.spe.o
expect 0 '' ppu-gcc hello_ppe.c hello.spe.o -lspe2 -o hello
expect 0 'Hello world!' elfspe hello.spe

cat >shout_spu.c <<'END'
#include <spu_mfcio.h>
#include <stdlib.h>
int main(unsigned long long speid, unsigned long long argp)
{
    char *text = malloc(16);
    mfc_get(text, argp, 16, 0, 0, 0);
    mfc_write_tag_mask(1);
    mfc_read_tag_status_all();
    for (char *letter = text; *letter; letter++)
        *letter += 'A' - 'a';
    spu_write_out_mbox((unsigned long)text);
    return 0;
}
END
cat >shout.c <<'END'
#include <libspe2.h>
extern spe_program_handle_t shout_spu;
static char text[16] __attribute__((aligned(16))) = "cell";
int main(void)
{
    unsigned int entry = SPE_DEFAULT_ENTRY, address;
    spe_context_ptr_t spe = spe_context_create(0, NULL);
    if (spe_program_load(spe, &shout_spu) || spe_context_run(spe, &entry, 0, text, NULL, NULL) ||
        spe_out_mbox_read(spe, &address, 1) != 1)
        return 1;
    puts((char *)spe_ls_area_get(spe) + address);
    return spe_context_destroy(spe);
}
END
cat >Makefile <<'END'
CC = ppu-gcc
CFLAGS = -m32 -O2 -Wall -maltivec -mabi=altivec -mcpu=cell
LDFLAGS = -m32
LDLIBS = -lspe2 -lpthread

shout: shout.o lib_shout_spu.a
lib_shout_spu.a: shout_spu-embed.o
	ppu-ar -qcs $@ $^
shout_spu-embed.o: shout_spu
	ppu-embedspu -m32 shout_spu $< $@
shout_spu: shout_spu.c
	spu-gcc -O3 -Wall -mstdmain -Wl,-N -o $@ $<
END
for target in native "$@"; do
    rm -f shout_spu lib_shout_spu.a
    expect 0 '' env -u MAKEFLAGS YOKE_SPU_TARGET="$target" make --silent
    mv shout "shout-$target"
done

rm -r "moved here" ./*.spe shout_spu
chmod -R a+rX .
as_user=(env -i PATH=/usr/bin:/bin)
if ((EUID == 0)); then as_user+=(setpriv --reuid=65534 --regid=65534 --clear-groups); fi
expect 0 'Hello world!' "${as_user[@]}" env PATH=/nowhere ./hello
for target in native "$@"; do
    expect 0 CELL "${as_user[@]}" "./shout-$target"
done
