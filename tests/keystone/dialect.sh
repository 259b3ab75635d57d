#!/bin/bash
# TI's dialect of C, in the forms that programs and their builds have.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

cat >shared.h <<'END'
#pragma DATA_SECTION(in_header, ".msmc")
extern far volatile int in_header;
#define SHARED(name) _Pragma(#name)
END
cat >other.c <<'END'
#include "shared.h"
far volatile int in_header = 7;
#pragma DATA_SECTION(twin, ".msmc")
static int twin;
int *other_twin(void) { return &twin; }
END
cat >main.c <<'END'
#include <assert.h>
#include <stdio.h>
#include <c6x.h>
#include <ti/csl/csl_cpintc.h>
#include <ti/csl/csl_cpintcAux.h>
#include <ti/csl/csl_tmr.h>
#include "shared.h"
extern cregister volatile unsigned int TSCL, IER;
int *other_twin(void);
struct twin { int twin; };
int takes(int twin) { return twin; }
#pragma DATA_SECTION(twin, ".msmc")
int neighbour = sizeof(struct twin), twin, after;
#if 0
#pragma DATA_SECTION(neighbour, ".msmc")
#else
#  pragma DATA_SECTION ( table , \
       ".mine" );
#endif
const struct { int a; const char *b; } table[] = {{1, "};"}, {2, "#pragma"}};
#pragma DATA_SECTION(hook, ".far:shared")
#pragma DATA_ALIGN(hook, 2 * 256)
int (*hook[2])(int) = {takes};
SHARED(DATA_SECTION(by_macro, ".ddr"))
char by_macro[200 << 20];
int tentative;
#pragma DATA_SECTION(tentative, "plain")
int tentative = 3;
int by_attribute __attribute__((section(".msmc")));
#pragma DATA_SECTION(scratch, ".myL2Data")
#pragma DATA_SECTION(ordinary, ".far")
near int scratch, ordinary;
char large[64 << 20];
#pragma CODE_SECTION(routine, ".text:fast")
interrupt void routine(void) { asm("	nop"); }
__attribute__((section(".fast"))) int placed(void) { return 4; }
#define IS_SHARED(pointer) ((unsigned long)(pointer) >> 28 == 4)
void main()
{
#pragma DATA_SECTION(arrived, ".msmc")
    static volatile int arrived[2];
    assert(IS_SHARED(&in_header) && IS_SHARED(&twin) && IS_SHARED(other_twin()) && other_twin() != &twin);
    assert(IS_SHARED(table) && IS_SHARED(hook) && IS_SHARED(by_macro) && IS_SHARED(&tentative) && IS_SHARED(&by_attribute));
    assert(!IS_SHARED(&neighbour) && !IS_SHARED(&after) && !IS_SHARED(&scratch) && !IS_SHARED(&ordinary));
    assert(in_header == 7 && table[1].a == 2 && tentative == 3 && hook[0](placed()) == 4 && (unsigned long)hook % 512 == 0);
    after += 1 + large[DNUM];
    arrived[DNUM] = 1;
    while (!arrived[!DNUM]) asm(" NOP 5");
    if (DNUM == 1 && IER == 1)
        return;
    printf("%d at line %d\n", after, __LINE__);
}
END
cores 2 ./image
works() {
    expect 0 yoke run
    equals out <<<"[CORE0] 1 at line 51"
}

compile -O2 -flto -ffunction-sections -fdata-sections -Wl,--gc-sections main.c other.c -o image
works
(($(stat -c %s image) < 10000000)) || fail "the image holds its zeros"
compile -std=c89 -pipe -g -MD -c main.c other.c
holds main.d shared.h
compile main.o other.o -o image
works
compile -E main.c -o main.i
compile -Os -save-temps main.i -x c other.c -o image
works

# Every header on its own.
for header in $(cd "$build/include/yoke-keystone/" && find . -name '*.h'); do
    echo "#include <$header>" >"alone-${header##*/}.c"
done
compile -fsyntax-only alone-*.c

# refused TEXT: standard input does not build.
refused() {
    cat >bad.c
    fails "$1" yoke cc --api keystone -Werror=implicit-function-declaration bad.c -o bad
}
refused 'bad.c:4:' <<<$'#pragma DATA_SECTION(x, ".msmc")\nint x;\nvoid main() { asm(" NOP");\n nonsense; }'
refused "bad.c:1: error: 'x' is not a static or global" <<<$'#pragma DATA_SECTION(x, ".msmc")\nvoid main() { static int x; }'
refused "bad.c:2: error: 'x' is not a static or global" <<<$'void main() {\n#pragma DATA_SECTION(x, ".msmc")\nint x; }'
refused 'DATA_SECTION(variable, "section")' <<<$'#pragma DATA_SECTION(".msmc")\nint x;'
refused 'DATA_SECTION(variable, "section")' <<<$'#pragma DATA_SECTION(x, NAME)\nint x;'
refused 'DATA_SECTION(variable, "section")' <<<'#pragma DATA_SECTION('
refused 'SET_DATA_SECTION is not supported' <<<'#pragma SET_DATA_SECTION(".msmc")'
refused 'no such instruction' <<<'void main() { asm(" MVC B0, IER"); }'
refused 'CSL_CPINTC_open' <<<$'#include <ti/csl/csl_cpintcAux.h>\nvoid main() { CSL_CPINTC_open(0); }'
refused 'bad.c:2:' <<<$'#pragma DATA_SECTION(x, ".msmc")\nint x = { ( ;'
echo '#pragma DATA_SECTION(misspelt, ".msmc")' >lone.c
compile -c lone.c
holds err "lone.c:1: warning: this pragma has no effect"

# What needs no option with TI's tools, and the guess at a section whose name says nothing.
cat >plain.c <<'END'
#include <c6x.h>
#include <math.h>
#include <stdio.h>
extern void _c_int00(void);
#pragma DATA_SECTION(angle, ".mine")
#pragma DATA_SECTION(entry, ".msmc")
volatile double angle;
void (*entry)(void) = _c_int00;
void main() { printf("%g %u\n", cos(angle), *(volatile unsigned *)(0x02620240 + 4 * DNUM)); }
END
compile plain.c -o plain
holds err "plain.c:5: warning: all cores will share the section '.mine'"
[ "$(wc -l <err)" = 1 ] || fail "a section with a telling name got a warning"
cores 1 ./plain
expect 0 yoke run
equals out <<<"[CORE0] 1 0"

# Two images share variables if they define the same ones. The one that comes first waits for the other.
cat >pair.c <<'END'
#include <c6x.h>
#include <yoke/recovery.h>
#pragma DATA_SECTION(NAME, ".msmc")
volatile int NAME[2];
int private_data[SIZE] = {1};
void main()
{
    yoke_life other = {0, 0, YOKE_CORE_OFFLINE, 0};
    NAME[DNUM] = 1;
    while (!NAME[!DNUM] && other.state != YOKE_CORE_FAILED)
        yoke_core_life(!DNUM, &other);
}
END
echo 'cores: [{name: A, program: ./a}, {name: B, program: ./b}]' >yoke.yaml
sed s/NAME/flags/ pair.c >same.c
sed s/NAME/others/ pair.c >different.c
compile -DSIZE=1 same.c -o a
compile -DSIZE=9999 -x c++ same.c -o b
expect 0 yoke run
compile -DSIZE=1 different.c -o b
fails "their image has other shared variables" yoke run
