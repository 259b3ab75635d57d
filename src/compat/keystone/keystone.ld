/* Added to the link of every KeyStone program. The translator names the input sections. */
SECTIONS
{
    .yoke_variables : ALIGN(8) {
        yoke_keystone_variables = .;
        KEEP(*(.yoke_variables))
        yoke_keystone_variables_end = .;
    }
}
INSERT AFTER .data;

/* At one address in every image, so that pointers to shared variables mean the same on all cores. */
SECTIONS
{
    yoke_keystone_private_end = .;
    .yoke_shared 0x40000000 : {
        yoke_keystone_shared = .;
        KEEP(*(SORT_BY_NAME(.yoke_shared.*)))
        yoke_keystone_shared_zeros = .;
    }
    .yoke_shared_zeros ALIGN(yoke_keystone_shared_zeros, 4096) (NOLOAD) : {
        KEEP(*(SORT_BY_NAME(.bss.yoke_shared.*)))
        . = ALIGN(4096);
        yoke_keystone_shared_end = .;
    }
    . = yoke_keystone_private_end; /* for _end */
}
INSERT AFTER .bss;

/* The control registers, by their CSL_ChipReg, in the window that control.c opens. */
yoke_keystone_control = 0x01900000;
PROVIDE(CSR = yoke_keystone_control + 4 * 1);
PROVIDE(IFR = yoke_keystone_control + 4 * 2);
PROVIDE(ISR = yoke_keystone_control + 4 * 3);
PROVIDE(ICR = yoke_keystone_control + 4 * 4);
PROVIDE(IER = yoke_keystone_control + 4 * 5);
PROVIDE(ISTP = yoke_keystone_control + 4 * 6);
PROVIDE(TSCL = yoke_keystone_control + 4 * 7);
PROVIDE(TSCH = yoke_keystone_tsch);
PROVIDE(DNUM = yoke_keystone_dnum);

/* TI's entry point, which core 0 leaves in the L2 of a core that it boots. */
PROVIDE(_c_int00 = _start);
PROVIDE(c_int00 = _start);
