/* What the SPU's compiler knows without a header. `--api spu` puts it before every source. */
#ifndef YOKE_SPU_VECTOR_H
#define YOKE_SPU_VECTOR_H

#define __vector __attribute__((vector_size(16)))
/* In C++ the word belongs to the standard library. */
#ifndef __cplusplus
#define vector __vector
#endif

#endif
