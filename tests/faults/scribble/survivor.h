/* What the members do while their shared state is being damaged. There are two, on the cores 0 and 1. Each
 * function returns how many calls gave an error that an undamaged system would not. */
#ifndef FAULTS_SURVIVOR_H
#define FAULTS_SURVIVOR_H

#include <stdint.h>

/* Attaches, and creates one object of each kind. */
uint32_t survivor_create(uint32_t core);

/* Opens those of the other one. */
uint32_t survivor_open(void);

/* Uses them all, and leaves messages, data, frames and elements under way. */
uint32_t survivor_work(void);

/* Closes them, and detaches. */
uint32_t survivor_leave(void);

#endif
