/* The host posts an event with the payloads 1 to STORM_POSTS, and rings far more often than that. */
#ifndef TESTS_BIOS_STORM_H
#define TESTS_BIOS_STORM_H

enum {
    STORM_EVENT = 5,
    STORM_POSTS = 5000
};

#endif
