/* The SPU's side of spe.c: for each word, fetches that many bytes from the host, and answers. */
#include <spu_mfcio.h>

static char buffer[16384] __attribute__((aligned(128)));

int main(unsigned long long speid, unsigned long long argp)
{
    (void)speid;
    if (!argp)
        return 0;
    for (;;) {
        unsigned size = spu_read_in_mbox();
        mfc_get(buffer, argp, size, 0, 0, 0);
        mfc_write_tag_mask(1);
        mfc_read_tag_status_all();
        spu_write_out_intr_mbox(size);
    }
}
