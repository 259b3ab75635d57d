/* Goes in front of each source of the checked libraries, and gives them hooks of their own. Their accesses go
 * through the cache like the program's, but race by design, and touch what the program has sent. */
#ifdef __SANITIZE_THREAD__
__asm__(".irp name, read1, read2, read4, read8, read16, read_range, write1, write2, write4, write8, write16, "
        "write_range, func_entry, func_exit\n"
        ".set __tsan_\\name, yoke_library_\\name\n"
        ".endr\n"
        ".set memcpy, yoke_library_memcpy\n"
        ".set memmove, yoke_library_memcpy\n"
        ".set memset, yoke_library_memset");
#endif
