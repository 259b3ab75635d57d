/* Adds to the linker's own script: a native core's constants and variables go to its local store, at
 * YOKE_STORE_ADDRESS. Those of the run-time libraries stay where they would be. */
SECTIONS
{
    yoke_outside_store = .;
    .yoke.data 0x40000 : {
        yoke_store_start = .;
        EXCLUDE_FILE(*libyoke*.a:* */libc.a:* */libstdc++.a:*) *(.rodata .rodata.* .data.rel.ro .data.rel.ro.*)
        *(.data.rel.local.DW.ref.* .data.DW.ref.*) /* addresses in libstdc++, which differ in each run */
        yoke_store_variables = .;
        EXCLUDE_FILE(*libyoke*.a:* */libc.a:* */libstdc++.a:*) *(.data .data.*)
        *(.yoke.store)
    }
    .toe : { KEEP(*(.toe)) }
    .yoke.bss : {
        EXCLUDE_FILE(*libyoke*.a:* */libc.a:* */libstdc++.a:*) *(.bss .bss.* COMMON)
        yoke_store_data_end = .;
        . += 1;
        . = ALIGN(256K); /* a program that runs alone has its heap here too */
    }
    . = yoke_outside_store;
    .yoke.after : { . += 1; }
}
INSERT AFTER .bss;

/* The rest is a guard page and at least 8 KB of stack. */
ASSERT(yoke_store_data_end - yoke_store_start <= 244K,
       "the program's static data does not fit the 256 KB local store, of which the stack needs 12 KB")
