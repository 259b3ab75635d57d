/* Where in the user's source a core is: the innermost frame that is neither Yoke's nor the C library's. */
#ifndef YOKE_HOST_PLACE_H
#define YOKE_HOST_PLACE_H

#include <sys/types.h>

#include "host/image.h"

/* What is not known is empty or 0. */
struct place {
    char function[128];
    char file[256];
    int line;
};

/* A 32-bit core that does not run. With no registers, only the frame of `pc` is looked at. */
struct halted_core {
    uint32_t pc;
    unsigned register_count;
    uint32_t registers[32]; /* by DWARF's numbers */
    bool (*read)(void *context, uint32_t address, uint32_t *word);
    void *context;
};

/* Holds a thread of a child of ours with ptrace for as long as it takes. */
void place_in_process(pid_t process, pid_t thread, struct place *place);

void place_in_image(const struct image *image, struct halted_core *core, struct place *place);

/* For many addresses of one file: a session of libdw's, and a look-up in one of its modules. The look-up is
 * false, and leaves the place alone, unless the address has a line in the user's source. */
struct Dwfl_Module;
struct Dwfl *place_begin_session(void);
bool place_in_module(struct Dwfl_Module *module, uint64_t address, struct place *place);

/* False for NULL. */
bool place_is_users_file(const char *file);

/* Adds " in FUNCTION at FILE:LINE", as far as they are known. */
void place_append(const struct place *place, struct problem *cause);

#endif
