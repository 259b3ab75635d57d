/* The private SSRAM of the MPS2 AN521, at its secure addresses, as machine.h has it. Above RAM lie the boot
 * words. */
MEMORY
{
    CODE (rx) : ORIGIN = 0x10000000, LENGTH = 4M
    RAM (w!x) : ORIGIN = 0x38000000, LENGTH = 4M - 32
}
yoke_window = 0x80000000;
yoke_default_stack_size = 256K;
INCLUDE yoke_sections.ld
