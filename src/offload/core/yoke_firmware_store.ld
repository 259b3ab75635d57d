/* Adds to a firmware target's script what yoke_store.ld adds to a native core's. The store lies in the window,
 * which the host shares, at OFFLOAD_STORE_OFFSET. No loader reaches it there, so its first contents are loaded
 * at the end of the code's memory, and bare.c copies them. */
PHDRS { store PT_LOAD FLAGS(6); }
yoke_store_image = yoke_code_end - 256K;

/* Each section states its address; the linker would otherwise choose the target's RAM. */
SECTIONS
{
    .yoke.data yoke_window + 12M : AT(yoke_store_image) {
        yoke_store_start = .;
        EXCLUDE_FILE(*libyoke*.a:* */libc.a:* */libstdc++.a:*)
            *(.rodata .rodata.* .srodata .srodata.* .data.rel.ro .data.rel.ro.*)
        yoke_store_variables = .;
        EXCLUDE_FILE(*libyoke*.a:* */libc.a:* */libstdc++.a:*) *(.data .data.* .sdata .sdata.*)
        *(.yoke.store)
        LONG(0) /* the linker would drop an empty section, along with its address */
    } :store
    .toe ALIGN(16) : AT(yoke_store_image + ADDR(.toe) - ADDR(.yoke.data)) { KEEP(*(.toe)) } :store
    .yoke.bss ALIGN(16) : AT(yoke_store_image + ADDR(.yoke.bss) - ADDR(.yoke.data)) {
        EXCLUDE_FILE(*libyoke*.a:* */libc.a:* */libstdc++.a:*) *(.bss .bss.* .sbss .sbss.* COMMON)
        yoke_store_data_end = .;
    } :store
}
INSERT AFTER .heap;

ASSERT(yoke_store_data_end - yoke_store_start <= 244K,
       "the program's static data does not fit the 256 KB local store, of which the stack needs 12 KB")
