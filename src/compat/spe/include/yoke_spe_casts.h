/* Cell programs often keep addresses in 32 bits. On a 64-bit host that would send a DMA astray, so whatever
 * cuts a pointer is an error, as in C++. `--api spe` puts this before every source. */
#if !defined __cplusplus && !defined __ASSEMBLER__
#pragma GCC diagnostic error "-Wpointer-to-int-cast"
#pragma GCC diagnostic error "-Wint-conversion"
#endif
