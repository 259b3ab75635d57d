#include "model/model.h"
void yoke_model_check_transfers(uintptr_t address, size_t size, bool writes, uintptr_t after)
{ (void)address; (void)size; (void)writes; (void)after; }
