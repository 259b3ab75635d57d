/* Goes in front of every source of a KeyStone program, and gives it the keywords of TI's compiler. The
 * pragmas, the inline assembly and `void main()` are the translator's business; docs/keystone.md explains
 * both. */
#ifndef YOKE_KEYSTONE_H
#define YOKE_KEYSTONE_H
#ifndef __ASSEMBLER__

#if !defined(YOKE_KEYSTONE_TRANSLATED) && !defined(__clang_analyzer__)
#error \
    "This compiler would ignore #pragma DATA_SECTION. Use `yoke cc --api keystone`, or gcc with all flags of the package yoke-keystone."
#endif

#define far
#define near
#define interrupt
#define cregister
#define __far
#define __near
#define __interrupt
#define __cregister

#ifdef __cplusplus
#define YOKE_KEYSTONE_EXTERN extern "C"
#else
#define YOKE_KEYSTONE_EXTERN extern
#endif

/* What the translator makes of the instructions IDLE, DINT and RINT. */
YOKE_KEYSTONE_EXTERN void yoke_keystone_idle(void);
YOKE_KEYSTONE_EXTERN void yoke_keystone_dint(void);
YOKE_KEYSTONE_EXTERN void yoke_keystone_rint(void);

/* It leaves one of these for each shared variable, so that cores can tell whether they agree. */
struct yoke_keystone_variable {
    const char *name;
    const volatile void *address;
    unsigned long size;
};

#endif
#endif
