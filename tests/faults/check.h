/* Checks for the fault tests, on every target. The first that fails ends the program with status 1. */
#ifndef FAULTS_CHECK_H
#define FAULTS_CHECK_H

#include <yoke/yoke.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* What the program is doing, for the message of a failure. */
extern char situation[200];

__attribute__((noreturn)) void fail_at(const char *file, int line, const char *text, long value);
int not_negative(const char *file, int line, const char *text, int result);

#define REQUIRE(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, #condition, 0))
/* Gives the call's result, which must not be negative. */
#define MUST(call) not_negative(__FILE__, __LINE__, #call, call)

/* A deadline that only a hang reaches. */
#define PATIENTLY yoke_after_ms(30000)

#define EVENTUALLY(condition)                                                               \
    for (yoke_time give_up = PATIENTLY; !(condition); yoke_sleep_until(yoke_after_us(100))) \
    REQUIRE(yoke_now() < give_up || (condition))

uint32_t draw(uint32_t *seed, uint32_t bound);

/* The start of the region BOARD, which has no heap. */
void *board(void);

#endif
