/* For the SPU's side of the tests. */
#ifndef TESTS_CELL_CHECK_H
#define TESTS_CELL_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : (printf("%s:%d: failed\n", __FILE__, __LINE__), exit(1)))

void check_intrinsics(void);

#endif
