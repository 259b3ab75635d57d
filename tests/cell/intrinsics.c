/* Each intrinsic's value and type, with the edges where C's operators and the SPU's differ. */
#include <spu_intrinsics.h>
#include <string.h>

#include "check.h"

#define GIVES(expression, type, ...)                               \
    do {                                                           \
        type found = (expression), expected = {__VA_ARGS__};       \
        CHECK(memcmp((char *)&found, (char *)&expected, 16) == 0); \
    } while (0)

static const vector signed int ints = {1, -2, INT32_MAX, INT32_MIN};
static const vector unsigned int words = {1, 2, 0x80000001, 0xF0};
static const vector float floats = {1, -2, 0.5f, 4};
static const vector signed short shorts = {1, -2, 3, 4, 300, -300, 7, 32767};
static const vector unsigned char bytes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 255};

static void check_scalars(void)
{
    GIVES(spu_splats(-0.0f), vec_float4, -0.0f, -0.0f, -0.0f, -0.0f);
    GIVES(spu_splats((uint32_t)7), vec_uint4, 7, 7, 7, 7);
    GIVES(spu_splats((int64_t)-7), vec_llong2, -7, -7);
    GIVES(spu_splats((short)-1), vec_short8, -1, -1, -1, -1, -1, -1, -1, -1);
    GIVES(spu_insert(9, ints, 5), vec_int4, 1, 9, INT32_MAX, INT32_MIN);
    CHECK(spu_extract(floats, 6) == 0.5f && spu_extract(spu_promote(2.5, 1), 1) == 2.5);
    int calls = 0;
    GIVES(spu_add(spu_splats(++calls), 1), vec_int4, 2, 2, 2, 2);
    CHECK(calls == 1);
}

static void check_arithmetic(void)
{
    GIVES(spu_add(ints, 1), vec_int4, 2, -1, INT32_MIN, INT32_MIN + 1);
    GIVES(spu_add(floats, floats), vec_float4, 2, -4, 1, 8);
    GIVES(spu_add(floats, (vector float){1, 2, 3, 4}), vec_float4, 2, 0, 3.5f, 8);
    GIVES(spu_madd(floats, floats, (vector float){1, 2, 3, 4}), vec_float4, 2, 6, 3.25f, 20);
    GIVES(spu_sel(words, ~words, (vec_uint4){1, 0, 0, 0xF}), vec_uint4, 0, 2, 0x80000001, 0xFF);
    GIVES(spu_sub(2u, words), vec_uint4, 1, 0, 0x80000001, 0xFFFFFF12);
    GIVES(spu_madd(floats, floats, floats), vec_float4, 2, 2, 0.75f, 20);
    GIVES(spu_msub(floats, floats, floats), vec_float4, 0, 6, -0.25f, 12);
    GIVES(spu_nmsub(floats, floats, spu_splats(5.0f)), vec_float4, 4, 1, 4.75f, -11);
    GIVES(spu_nmadd(spu_splats(2.0), spu_splats(3.0), spu_splats(1.0)), vec_double2, -7, -7);
    GIVES(spu_madd(shorts, shorts, spu_splats(1)), vec_int4, 5, 17, 90001, 1073676290);
    GIVES(spu_mule(shorts, shorts), vec_int4, 1, 9, 90000, 49);
    GIVES(spu_genc(words, words), vec_uint4, 0, 0, 1, 0);
    GIVES(spu_genb(words, spu_splats(2u)), vec_uint4, 0, 1, 1, 1);
    GIVES(spu_addx(words, words, words), vec_uint4, 3, 4, 3, 0x1E0);
    GIVES(spu_subx(words, words, words), vec_uint4, 0, ~0u, 0, ~0u);
    CHECK(spu_avg(bytes, spu_splats((unsigned char)254))[15] == 255);
    CHECK(spu_absd(bytes, spu_splats((unsigned char)5))[1] == 4);
    GIVES(spu_re(floats), vec_float4, 1, -0.5f, 2, 0.25f);
    CHECK(spu_rsqrte(floats)[3] > 0.4999f && spu_rsqrte(floats)[3] < 0.5001f);
    GIVES(spu_convtf(ints, 1), vec_float4, 0.5f, -1, 0x1p30f, -0x1p30f);
    GIVES(spu_convts(floats, 30), vec_int4, 1 << 30, INT32_MIN, 1 << 29, INT32_MAX);
    GIVES(spu_convtu(floats, 0), vec_uint4, 1, 0, 0, 4);
    GIVES(spu_cntlz(spu_and(words, ~2u)), vec_uint4, 31, 32, 0, 24);
    CHECK(spu_cntb(bytes)[7] == 3);
}

static void check_logic(void)
{
    GIVES(spu_xor(floats, spu_splats(-0.0f)), vec_float4, -1, 2, -0.5f, -4);
    GIVES(spu_andc(spu_or(words, 4), words), vec_uint4, 4, 4, 4, 4);
    GIVES(spu_nand(spu_orc(words, words), spu_eqv(words, 0)), vec_uint4, 1, 2, 0x80000001, 0xF0);
    GIVES(spu_orx(spu_nor(~words, ~words)), vec_uint4, 0x800000F3, 0, 0, 0);
    GIVES(spu_cmpgt(ints, 0), vec_uint4, ~0u, 0, ~0u, 0);
    GIVES(spu_cmpgt(words, 2), vec_uint4, 0, 0, ~0u, ~0u);
    GIVES(spu_cmpabsgt(floats, spu_splats(-1.0f)), vec_uint4, 0, ~0u, 0, ~0u);
    GIVES(spu_sel(floats, -floats, spu_cmpabseq(floats, spu_splats(2.0f))), vec_float4, 1, 2, 0.5f, 4);
    GIVES(spu_gather(spu_cmpeq(words, 1)), vec_uint4, 8, 0, 0, 0);
    GIVES(spu_gather(bytes), vec_uint4, 0x5555, 0, 0, 0);
    GIVES(spu_gather(spu_maskh(0xC1)), vec_uint4, 0xC1, 0, 0, 0);
    GIVES(spu_maskw(0xC), vec_uint4, ~0u, ~0u, 0, 0);
}

static void check_moves(void)
{
    const vector unsigned int counts = {1, 32, 65, 4};
    GIVES(spu_sl(words, counts), vec_uint4, 2, 0, 2, 0xF00);
    GIVES(spu_rlmask(ints, -31), vec_int4, 0, 1, 0, 1);
    GIVES(spu_rlmaska(ints, -40), vec_int4, 0, -1, 0, -1);
    GIVES(spu_rlmaska(shorts, -2), vec_short8, 0, -1, 0, 1, 75, -75, 1, 8191);
    GIVES(spu_rl(words, -1), vec_uint4, 0x80000000, 1, 0xC0000000, 0x78);
    GIVES(spu_slqwbyte(words, 4), vec_uint4, 2, 0x80000001, 0xF0, 0);
    GIVES(spu_slqwbyte(words, 16), vec_uint4, 0);
    GIVES(spu_rlmaskqwbyte(words, -8), vec_uint4, 0, 0, 1, 2);
    GIVES(spu_rlqwbyte(words, -4), vec_uint4, 0xF0, 1, 2, 0x80000001);
    GIVES(spu_shuffle(floats, -floats,
                      (vector unsigned char){12, 13, 14, 15, 16, 17, 18, 19, 128, 128, 128, 128, 4, 5, 6, 7}),
          vec_float4, 4, -1, 0, -2);
    GIVES(spu_shuffle(bytes, bytes, (vec_uchar16){0xBF, 0xC0, 0xE0, 0x23}), vec_uchar16, 0, 0xFF, 0x80, 3);
}

void check_intrinsics(void)
{
    check_scalars();
    check_arithmetic();
    check_logic();
    check_moves();
}
