/* Why something failed, in words for the user: the cause and, where there is one, the cure. */
#ifndef YOKE_HOST_PROBLEM_H
#define YOKE_HOST_PROBLEM_H

#include <yoke/error.h>

struct problem {
    char text[1024]; /* no "yoke: " in front, no newline behind */
};

/* Fills in `problem` and returns `error`. */
int problem_set(struct problem *problem, int error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
