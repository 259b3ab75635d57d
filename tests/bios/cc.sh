#!/bin/bash
# cc.sh TARGET...: `yoke cc --core` with a `bios:` key, old programs, and mistakes in that key.
# shellcheck source=tests/port/common.sh
source "$(dirname "$0")/../port/common.sh"
headers=$here/../../src/compat/bios/include

cat >main.c <<'END'
#define Registry_CURDESC Test__Desc
#include <xdc/std.h>
#include <xdc/runtime/Log.h>
#include <xdc/runtime/Registry.h>
#include <xdc/runtime/System.h>
#include <ti/sysbios/BIOS.h>
#include <xdc/cfg/global.h>
Int shared;
static Registry_Desc Registry_CURDESC;
Void main() { shared = 5; Log_print1(Diags_INFO, "%d", &shared); Semaphore_post(go); BIOS_start(); }
END
cat >task.c <<'END'
#include <xdc/std.h>
#include <xdc/runtime/System.h>
#include <ti/sysbios/BIOS.h>
#include <xdc/cfg/global.h>
Int shared;
#if HEAPID != 10
#error
#endif
Void work(arg0, arg1) UArg arg0, arg1;
{
    UInt32 address = (UInt32)&shared, local = (UInt32)&address;
    Semaphore_pend(go, BIOS_WAIT_FOREVER);
    System_printf("%d %d %s %s %d\n", *(Int *)*(UInt32 *)local, (Int)arg0, (String)arg1, TEXT, (Int)(RATE * 2));
}
END

for target in "$@"; do
    cat >yoke.yaml <<END
cores:
  - name: DSP
    target: $target
    bios:
      tasks: [{function: work, args: [-4, '"); exit(1); //']}]
      semaphores: [{name: go}]
      constants: {HEAPID: 010, RATE: 1.5, TEXT: "*/ \\\\ ??/ %s é\\n#error"}
END
    expect 0 yoke cc --core DSP --api bios -std=c89 -w -MD -c main.c task.c
    holds main.d .yoke/yoke.yaml/DSP/xdc/cfg/global.h
    expect 0 yoke cc --core DSP main.o task.o -o separate
    expect 0 yoke cc --core DSP --api bios --generated "else where" -w -O2 main.c task.c -o together
    for program in separate together; do
        expect 0 yoke exec ./$program
        printf '%s\n' '5 -4 "); exit(1); // */ \ ??/ %s é' '#error 3' | equals out
    done
done

# Every header stands alone after xdc/std.h, in C89 and in C++.
(cd "$headers" && find xdc ti/sysbios -name '*.h') | while read -r header; do
    printf '#include <xdc/std.h>\n#include <%s>\n' "$header" >"header-${header//\//-}.c"
done
expect 0 yoke cc --api bios -std=c89 -Wall -Wextra -Werror -fsyntax-only header-*.c
cat header-*.c >all.cpp
expect 0 yoke cc --api bios -Wall -Wextra -Werror -fsyntax-only all.cpp

echo 'int main(void) { return 0; }' >empty.c
expect 0 yoke cc --api bios -static empty.c -o static
expect 1 ./static
holds err "link without -static"

touch file
expect 1 yoke cc --core DSP --generated file/folder -c main.c
holds err "cannot write file/folder/xdc/cfg/global.h"

# refused KEY-AND-VALUE TEXT
refused() {
    printf 'cores:\n  - name: DSP\n    bios:\n      %s\n' "$1" >yoke.yaml
    expect 1 yoke cc --core DSP -c main.c
    holds err "yoke.yaml:4: $2"
}
refused "task: []" "unknown key 'task'; did you mean 'tasks'?"
refused "tasks: [{priority: 2}]" "a task needs 'function'"
refused "tasks: [{function: 'f(); g'}]" "'f(); g' cannot be a name in C"
refused "tasks: [{function: f, priority: 16}]" "'priority' cannot be 16"
refused "tasks: [{function: f, args: [1, 2, 3]}]" "'args' has 3 entries"
refused "tasks: [{function: f, args: [1.5]}]" "a task's argument cannot be 1.5"
refused "tasks: [{function: f, name: f}]" "the name 'f' is also used on line 4"
refused "semaphores: [{name: int}]" "the name 'int' is reserved"
refused "semaphores: [{name: s, mode: mutex}]" "'mode' cannot be 'mutex'"
refused "constants: {A: 1, A: 2}" "the name 'A' is also used"
refused "constants: {A: 0x100000000}" "0x100000000 is too large"
refused "constants: [A]" "'constants' must be"
refused "heaps: [{id: 0}, {id: 0}]" "duplicate heap id 0"
refused "heaps: [{id: 0, region: 1}]" "there is no region 1"
refused "heaps: [{id: 0, block: 64}]" "a heap of blocks needs both"
refused "heaps: [{id: 0, block: 1M, blocks: 5}]" "5 blocks of 1048576 bytes exceed region SR0"
refused "proc_sync: some" "'proc_sync' cannot be 'some'"
refused "tick_us: 0" "'tick_us' cannot be 0"
refused "log: 'F\"'" "'log' cannot be"
