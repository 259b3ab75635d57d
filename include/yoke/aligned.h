/* For Linux programs on an Arm board, whose regions are device memory and take only aligned accesses.
 *
 * Compile each source with `-include yoke/aligned.h`. Its calls of memcpy(), memmove() and memset() then come
 * here, also those that the compiler makes up. Yoke's libraries for boards are built that way. On other
 * processors, and in firmware, the header redirects nothing. */
#if !defined(YOKE_ALIGNED_H) && !defined(__ASSEMBLER__)
#define YOKE_ALIGNED_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* memmove() and memset(), and the C library's own unless a board's shared memory is involved. A copy goes by
 * words where both addresses are aligned alike, and otherwise by bytes. They never fail or wait. */
void *yoke_aligned_move(void *to, const void *from, size_t size);
void *yoke_aligned_set(void *to, int value, size_t size);

/* The same for _FORTIFY_SOURCE: they end the process if `size` exceeds `room`. */
void *yoke_aligned_move_within(void *to, const void *from, size_t size, size_t room);
void *yoke_aligned_set_within(void *to, int value, size_t size, size_t room);

#ifdef __cplusplus
}
#endif

/* The cache checker, which no board runs, redirects these names itself. */
#if (defined(__aarch64__) || defined(__arm__)) && defined(__linux__) && !defined(__SANITIZE_THREAD__) && \
    !defined(YOKE_ALIGNED_NO_REDIRECT)
__asm__(".set memcpy, yoke_aligned_move\n"
        ".set memmove, yoke_aligned_move\n"
        ".set memset, yoke_aligned_set\n"
        ".set __memcpy_chk, yoke_aligned_move_within\n"
        ".set __memmove_chk, yoke_aligned_move_within\n"
        ".set __memset_chk, yoke_aligned_set_within");
#endif

#endif
