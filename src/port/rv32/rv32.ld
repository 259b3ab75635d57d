/* The private RAM of QEMU's `virt`, as machine.h has it. The gap below RAM catches a stack that overflows. Above
 * RAM lie the boot words and the device tree that QEMU writes. */
MEMORY
{
    CODE (rx) : ORIGIN = 0x80000000, LENGTH = 16M
    RAM (w!x) : ORIGIN = 0x82000000, LENGTH = 92M
}
yoke_window = 0x40000000;
yoke_default_stack_size = 1M;
INCLUDE yoke_sections.ld
