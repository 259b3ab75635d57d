/* Lays an image out in the memories CODE and RAM, which the target's script defines along with the default
 * size of the stack. Every section is loaded where it runs. */
ENTRY(yoke_reset)

/* These replace parts of the C library, so they must be in the link before it is searched. */
EXTERN(yoke_reset __retarget_lock_acquire_recursive)

PHDRS
{
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
    thread PT_TLS;
}

/* The stack is lowest in RAM, so that it overflows into nothing rather than into variables. A fault is reported
 * on a small stack of its own. */
yoke_code_start = ORIGIN(CODE);
yoke_code_end = ORIGIN(CODE) + LENGTH(CODE);
yoke_stack_bottom = ORIGIN(RAM);
yoke_stack_top = ALIGN(yoke_stack_bottom + (DEFINED(__stack_size) ? __stack_size : yoke_default_stack_size), 16);
yoke_fault_stack_top = yoke_stack_top + 512;
yoke_ram_end = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS
{
    .text : {
        KEEP(*(.yoke.start))
        *(.text .text.*)
    } >CODE :code

    .rodata : { *(.rodata .rodata.* .srodata .srodata.* .data.rel.ro .data.rel.ro.* .got .got.*) } >CODE :code

    .init_array : ALIGN(4) {
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
        KEEP(*(.fini_array))
        __fini_array_end = .;
    } >CODE :code

    /* Takes the stacks' room out of RAM. An address on the next section would not: the linker drops an empty
     * section along with its address, and would put the variables and the heap on the stack. */
    .stack (NOLOAD) : { . = ALIGN(yoke_fault_stack_top - yoke_stack_bottom, 64); } >RAM :NONE

    /* There is one thread, which uses the template of the thread-local data in place. */
    .tdata : {
        *(.tdata .tdata.*)
    } >RAM :data :thread
    .tbss : { *(.tbss .tbss.* .tcommon) } >RAM :data :thread
    yoke_thread_data = SIZEOF(.tdata) > 0 ? ADDR(.tdata) : ADDR(.tbss);
    __arm32_tls_tcb_offset = MAX(8, MAX(ALIGNOF(.tdata), ALIGNOF(.tbss)));

    /* The linker gives .tbss no room of its own. */
    .data ADDR(.tbss) + SIZEOF(.tbss) : {
        *(.data .data.*)
        __global_pointer$ = . + 0x800;
        *(.sdata .sdata.*)
    } >RAM :data

    .bss : { *(.sbss .sbss.* .bss .bss.* .noinit .noinit.* COMMON) } >RAM :data

    /* Sections that users name come before this one. */
    .heap (NOLOAD) : ALIGN(16) { __heap_start = .; } >RAM :data
    /* A core that has memories keeps its slices of them above the heap. */
    __heap_end = DEFINED(yoke_slices_start) ? yoke_slices_start : yoke_ram_end;
    yoke_ordinary_end = __heap_end;
    ASSERT(ADDR(.bss) >= yoke_fault_stack_top, "the variables overlap the stack")

    .yoke.wire 0 (INFO) : { KEEP(*(.yoke.wire)) }

    /DISCARD/ : { *(.note .note.* .eh_frame .eh_frame.* .ARM.extab* .ARM.exidx*) }
}
