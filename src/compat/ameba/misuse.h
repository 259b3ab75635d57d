#ifndef YOKE_AMEBA_MISUSE_H
#define YOKE_AMEBA_MISUSE_H

/* Reports a mistake that the call has no way to return, and ends the program. */
_Noreturn void yoke_ameba_misuse(const char *call, const char *cause);

#endif
