#include <libspe2.h>
extern spe_program_handle_t hello_spe_handle;
int main(void)
{
    unsigned int entry = SPE_DEFAULT_ENTRY;
    struct spe_context *spe = spe_context_create(SPE_EVENTS_ENABLE | SPE_MAP_PS, NULL);
    if (spe_program_load(spe, &hello_spe_handle) != 0)
        return 1;
    int result;
    do
        result = spe_context_run(spe, &entry, 0, NULL, NULL, NULL);
    while (result > 0);
    return result || spe_context_destroy(spe);
}
