/* Firmware has far more RAM than an SPU. This adds to its linker script the limit that a native core has, and
 * the two symbols from which heap.c learns the size of the static data. */
yoke_store_start = ADDR(.data);
yoke_store_data_end = yoke_store_start + SIZEOF(.rodata) + SIZEOF(.data) + SIZEOF(.bss);
ASSERT(yoke_store_data_end - yoke_store_start <= 244K,
       "the program's static data does not fit the 256 KB local store, of which the stack needs 12 KB")
