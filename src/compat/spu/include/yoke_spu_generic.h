/* The generic intrinsics, on the compiler's vector extensions. Each evaluates its arguments once. A last
 * operand is
 * `...` so that it can be a literal, whose braces hold commas. */
#ifndef YOKE_SPU_GENERIC_H
#define YOKE_SPU_GENERIC_H

#include <spu_intrinsics.h>

/* Nested intrinsics declare the same names, which is no concern of the program's -Wshadow. */
#pragma GCC system_header

/* clang-format off */

/* ---- Types ---- */

#define YOKE_SPU_LANES(v) (16 / sizeof((v)[0]))
#define YOKE_SPU_BITS(v) (8 * sizeof((v)[0]))

#define YOKE_SPU_BY_SIZE(size, one, two, four, eight)          \
    __typeof__(__builtin_choose_expr((size) == 1, (one){0},    \
               __builtin_choose_expr((size) == 2, (two){0},    \
               __builtin_choose_expr((size) == 4, (four){0}, (eight){0}))))
#define YOKE_SPU_UNSIGNED_OF(size) YOKE_SPU_BY_SIZE(size, vec_uchar16, vec_ushort8, vec_uint4, vec_ullong2)
#define YOKE_SPU_SIGNED_OF(size) YOKE_SPU_BY_SIZE(size, vec_char16, vec_short8, vec_int4, vec_llong2)
#define YOKE_SPU_UNSIGNED(v) YOKE_SPU_UNSIGNED_OF(sizeof((v)[0]))

/* The type in which sums wrap round, as the SPU's do. */
#define YOKE_SPU_WRAPPING(v) \
    __typeof__(_Generic(v, vec_float4: v, vec_double2: v, default: (YOKE_SPU_UNSIGNED(v)){0}))

#define YOKE_SPU_VECTOR_OF(s)                                                                     \
    __typeof__(_Generic(s, float: (vec_float4){0}, double: (vec_double2){0},                      \
               signed char: (vec_char16){0}, short: (vec_short8){0}, int: (vec_int4){0},          \
               long: (YOKE_SPU_SIGNED_OF(sizeof(long))){0}, long long: (vec_llong2){0},           \
               default: (YOKE_SPU_UNSIGNED_OF(sizeof(s))){0}))

/* A vector's bits as a `type`, or a scalar in each of its elements. Subtracting 0 keeps the sign of -0.0. */
#define YOKE_SPU_AS(type, x)                                                                      \
    __builtin_choose_expr(sizeof(x) == 16, (type)__builtin_choose_expr(sizeof(x) == 16, x, (type){0}), \
        (__typeof__((type){0}[0]))__builtin_choose_expr(sizeof(x) == 16, 0, x) - (type){0})

/* ---- Shapes. In `result`, yoke_a and yoke_b are the operands. ---- */

#define YOKE_SPU_UNARY(a, result) __extension__({ __auto_type yoke_a = (a); result; })
#define YOKE_SPU_BINARY(a, b, result) \
    __extension__({ __auto_type yoke_a = (a); __auto_type yoke_b = (b); result; })

/* Computes with yoke_x and yoke_y, the operands as a TYPE(a), and gives the result a's type. */
#define YOKE_SPU_IN(TYPE, a, b, result)                                   \
    YOKE_SPU_BINARY(a, b, typedef TYPE(yoke_a) yoke_type;                 \
                    yoke_type yoke_x = (yoke_type)yoke_a;                 \
                    yoke_type yoke_y = YOKE_SPU_AS(yoke_type, yoke_b);    \
                    (__typeof__(yoke_a))(result))
#define YOKE_SPU_LOGIC(a, b, result) YOKE_SPU_IN(YOKE_SPU_UNSIGNED, a, b, result)
#define YOKE_SPU_COMPARE(a, b, operator) \
    YOKE_SPU_BINARY(a, b, (YOKE_SPU_UNSIGNED(yoke_a))(yoke_a operator YOKE_SPU_AS(__typeof__(yoke_a), yoke_b)))

/* ---- Scalars. An index counts modulo the number of elements. ---- */

#define spu_splats(s) YOKE_SPU_UNARY(s, typedef YOKE_SPU_VECTOR_OF(yoke_a) yoke_type; YOKE_SPU_AS(yoke_type, yoke_a))
#define spu_promote(s, index) ((void)(index), spu_splats(s))
#define spu_extract(v, index) YOKE_SPU_BINARY(v, index, yoke_a[(unsigned)yoke_b % YOKE_SPU_LANES(yoke_a)])
#define spu_insert(s, v, index)                                                              \
    YOKE_SPU_BINARY(s, v, __typeof__(((void)0, yoke_b)) yoke_x = yoke_b;                     \
                    yoke_x[(unsigned)(index) % YOKE_SPU_LANES(yoke_x)] = (__typeof__(yoke_x[0]))yoke_a; yoke_x)

/* ---- Arithmetic ---- */

#define spu_add(a, ...) YOKE_SPU_IN(YOKE_SPU_WRAPPING, a, (__VA_ARGS__), yoke_x + yoke_y)
#define spu_sub(a, ...) \
    YOKE_SPU_BINARY(a, (__VA_ARGS__), typedef YOKE_SPU_WRAPPING(yoke_b) yoke_type; \
                    (__typeof__(yoke_b))(YOKE_SPU_AS(yoke_type, yoke_a) - (yoke_type)yoke_b))
#define spu_mul(a, ...) YOKE_SPU_BINARY(a, (__VA_ARGS__), _Generic(yoke_a, vec_float4: yoke_a, vec_double2: yoke_a) * yoke_b)
#define spu_msub(a, b, ...) (spu_mul(a, b) - (__VA_ARGS__))
#define spu_nmadd(a, b, ...) (-(spu_mul(a, b) + (__VA_ARGS__)))
#define spu_nmsub(a, b, ...) (-(spu_mul(a, b) - (__VA_ARGS__)))

/* The 32-bit products of the even or the odd halfwords. */
#define YOKE_SPU_WIDE(v) __typeof__(_Generic(v, vec_short8: (vec_int4){0}, vec_ushort8: (vec_uint4){0}))
#define YOKE_SPU_HALVES(type, v, first) (type){v[first], v[first + 2], v[first + 4], v[first + 6]}
#define YOKE_SPU_PRODUCTS(a, b, first)                                                       \
    YOKE_SPU_BINARY(a, b, typedef YOKE_SPU_WIDE(yoke_a) yoke_type;                           \
                    __auto_type yoke_y = YOKE_SPU_AS(__typeof__(yoke_a), yoke_b);            \
                    YOKE_SPU_HALVES(yoke_type, yoke_a, first) * YOKE_SPU_HALVES(yoke_type, yoke_y, first))
#define spu_mule(a, ...) YOKE_SPU_PRODUCTS(a, (__VA_ARGS__), 0)
#define spu_mulo(a, ...) YOKE_SPU_PRODUCTS(a, (__VA_ARGS__), 1)

#define spu_madd(a, b, ...) \
    YOKE_SPU_BINARY(a, b, _Generic(yoke_a, vec_float4: yoke_spu_madd_float, \
                    vec_double2: yoke_spu_madd_double, vec_short8: yoke_spu_madd_short)(yoke_a, yoke_b, (__VA_ARGS__)))

/* The carry out of a sum, and 1 where a difference needs no borrow. */
#define spu_genc(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), (yoke_x + yoke_y < yoke_x) & 1)
#define spu_genb(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), (yoke_x >= yoke_y) & 1)
#define spu_addx(a, b, ...) spu_add(spu_add(a, b), (__VA_ARGS__) & 1)
#define spu_subx(a, b, ...) spu_sub(spu_sub(a, b), ~(__VA_ARGS__) & 1)

/* ---- Logic, comparing and selecting ---- */

#define spu_and(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), yoke_x & yoke_y)
#define spu_andc(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), yoke_x & ~yoke_y)
#define spu_nand(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), ~(yoke_x & yoke_y))
#define spu_or(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), yoke_x | yoke_y)
#define spu_orc(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), yoke_x | ~yoke_y)
#define spu_nor(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), ~(yoke_x | yoke_y))
#define spu_xor(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), yoke_x ^ yoke_y)
#define spu_eqv(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), ~(yoke_x ^ yoke_y))
#define spu_orx(v) YOKE_SPU_UNARY(v, (__typeof__(yoke_a))yoke_spu_or_across((vec_uint4)yoke_a))

#define spu_cmpeq(a, ...) YOKE_SPU_COMPARE(a, (__VA_ARGS__), ==)
#define spu_cmpgt(a, ...) YOKE_SPU_COMPARE(a, (__VA_ARGS__), >)
#define YOKE_SPU_MAGNITUDE(v) YOKE_SPU_LOGIC(v, -1, yoke_x & yoke_y >> 1)
#define spu_cmpabseq(a, ...) spu_cmpeq(YOKE_SPU_MAGNITUDE(a), YOKE_SPU_MAGNITUDE((__VA_ARGS__)))
#define spu_cmpabsgt(a, ...) spu_cmpgt(YOKE_SPU_MAGNITUDE(a), YOKE_SPU_MAGNITUDE((__VA_ARGS__)))

#define spu_sel(a, b, ...) YOKE_SPU_LOGIC(a, b, yoke_x ^ ((yoke_x ^ yoke_y) & (yoke_type)(__VA_ARGS__)))

/* Between one bit for each element and a number, in which element 0 has the highest bit. */
#define spu_gather(v) YOKE_SPU_UNARY(v, yoke_spu_gather((vec_uchar16)yoke_a, sizeof yoke_a[0]))
#define spu_maskb(bits) yoke_spu_mask(bits, 1)
#define spu_maskh(bits) ((vec_ushort8)yoke_spu_mask(bits, 2))
#define spu_maskw(bits) ((vec_uint4)yoke_spu_mask(bits, 4))

/* ---- Shifts of elements. A count is taken modulo twice the width; rlmask takes it negated. ---- */

#define YOKE_SPU_LAST_BIT ((int)YOKE_SPU_BITS(yoke_x) - 1)
#define YOKE_SPU_WITHIN(count) (yoke_type)(((count) & (YOKE_SPU_LAST_BIT + 1)) == 0)
#define spu_sl(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), yoke_x << (yoke_y & YOKE_SPU_LAST_BIT) & YOKE_SPU_WITHIN(yoke_y))
#define spu_sr(a, ...) YOKE_SPU_LOGIC(a, (__VA_ARGS__), yoke_x >> (yoke_y & YOKE_SPU_LAST_BIT) & YOKE_SPU_WITHIN(yoke_y))
#define spu_sra(a, ...) \
    YOKE_SPU_LOGIC(a, (__VA_ARGS__), (YOKE_SPU_SIGNED_OF(sizeof yoke_x[0]))yoke_x >> \
                   (YOKE_SPU_SIGNED_OF(sizeof yoke_x[0]))((yoke_y | ~YOKE_SPU_WITHIN(yoke_y)) & YOKE_SPU_LAST_BIT))
#define spu_rlmask(a, ...) spu_sr(a, -(__VA_ARGS__))
#define spu_rlmaska(a, ...) spu_sra(a, -(__VA_ARGS__))
#define spu_rl(a, ...) \
    YOKE_SPU_LOGIC(a, (__VA_ARGS__), yoke_x << (yoke_y & YOKE_SPU_LAST_BIT) | yoke_x >> (-yoke_y & YOKE_SPU_LAST_BIT))

/* ---- Bytes, numbered as they lie in memory. Left is towards byte 0. ---- */

#define spu_shuffle(a, b, ...) \
    YOKE_SPU_BINARY(a, b, (__typeof__(yoke_a))yoke_spu_shuffle((vec_uchar16)yoke_a, (vec_uchar16)yoke_b, __VA_ARGS__))
#define YOKE_SPU_BYTES(a, count, first, kept)                                                \
    YOKE_SPU_BINARY(a, (unsigned)(count), (__typeof__(yoke_a))yoke_spu_window((vec_uchar16)yoke_a, first, kept))
#define spu_slqwbyte(a, count) YOKE_SPU_BYTES(a, count, yoke_b & 31, ~0u)
#define spu_srqwbyte(a, count) YOKE_SPU_BYTES(a, count, -(yoke_b & 31), ~0u)
#define spu_rlqwbyte(a, count) YOKE_SPU_BYTES(a, count, yoke_b, 15)
#define spu_rlmaskqwbyte(a, count) spu_srqwbyte(a, -(count))

/* ---- Counting and converting ---- */

#define spu_cntb(v) yoke_spu_count_ones((vec_uchar16)(v))
#define spu_cntlz(v) yoke_spu_count_leading_zeros((vec_uint4)(v))
#define spu_convtf(v, scale) (__builtin_convertvector(v, vec_float4) * yoke_spu_power_of_two(-(int)(scale)))
#define spu_convts(v, scale) ((vec_int4)yoke_spu_saturate(v, scale, INT32_MIN, INT32_MAX))
#define spu_convtu(v, scale) yoke_spu_saturate(v, scale, 0, UINT32_MAX)

/* clang-format on */

static inline vec_float4 yoke_spu_madd_float(vec_float4 a, vec_float4 b, vec_float4 c)
{
    return a * b + c;
}

static inline vec_double2 yoke_spu_madd_double(vec_double2 a, vec_double2 b, vec_double2 c)
{
    return a * b + c;
}

static inline vec_int4 yoke_spu_madd_short(vec_short8 a, vec_short8 b, vec_int4 c)
{
    return spu_add(spu_mulo(a, b), c);
}

static inline vec_uchar16 spu_avg(vec_uchar16 a, vec_uchar16 b)
{
    return (a | b) - ((a ^ b) >> 1);
}

static inline vec_uchar16 spu_absd(vec_uchar16 a, vec_uchar16 b)
{
    return spu_sel(b - a, a - b, a > b);
}

static inline vec_float4 spu_re(vec_float4 v)
{
    return 1.0f / v;
}

/* A guess from the exponent and three of Newton's steps, so that it needs no -lm. */
static inline vec_float4 spu_rsqrte(vec_float4 v)
{
    vec_float4 magnitude = YOKE_SPU_MAGNITUDE(v);
    vec_float4 guess = (vec_float4)(0x5F400000u - ((vec_uint4)magnitude >> 1));
    for (int step = 0; step < 3; step++)
        guess *= 1.5f - 0.5f * magnitude * guess * guess;
    return guess;
}

static inline vec_uint4 yoke_spu_or_across(vec_uint4 v)
{
    return (vec_uint4){v[0] | v[1] | v[2] | v[3]};
}

static inline vec_uint4 yoke_spu_gather(vec_uchar16 bytes, unsigned width)
{
    unsigned bits = 0;
    for (unsigned index = 0; index < 16; index += width)
        bits = bits << 1 | (bytes[index] & 1u);
    return (vec_uint4){bits};
}

static inline vec_uchar16 yoke_spu_mask(unsigned bits, unsigned width)
{
    vec_uchar16 result = {0};
    for (unsigned index = 0; index < 16; index++)
        result[index] = bits >> (15 - index) / width & 1 ? 0xFF : 0;
    return result;
}

static inline vec_uchar16 yoke_spu_shuffle(vec_uchar16 a, vec_uchar16 b, vec_uchar16 pattern)
{
    vec_uchar16 result = {0};
    for (unsigned index = 0; index < 16; index++) {
        unsigned choice = pattern[index];
        if (choice < 0x80)
            result[index] = choice & 16 ? b[choice & 15] : a[choice & 15];
        else if (choice >= 0xC0)
            result[index] = choice < 0xE0 ? 0xFF : 0x80;
    }
    return result;
}

/* Sixteen bytes from `first` on, with zeros outside the vector. Positions are masked with `kept`. */
static inline vec_uchar16 yoke_spu_window(vec_uchar16 bytes, unsigned first, unsigned kept)
{
    vec_uchar16 result = {0};
    for (unsigned index = 0; index < 16; index++) {
        unsigned position = (first + index) & kept;
        if (position < 16)
            result[index] = bytes[position];
    }
    return result;
}

static inline vec_uchar16 yoke_spu_count_ones(vec_uchar16 v)
{
    for (unsigned index = 0; index < 16; index++)
        v[index] = (unsigned char)__builtin_popcount(v[index]);
    return v;
}

static inline vec_uint4 yoke_spu_count_leading_zeros(vec_uint4 v)
{
    for (unsigned index = 0; index < 4; index++)
        v[index] = v[index] ? (unsigned)__builtin_clz(v[index]) : 32;
    return v;
}

/* For exponents from -127 to 127. The first is below the normal range, and so has another form. */
static inline vec_float4 yoke_spu_power_of_two(int exponent)
{
    return (vec_float4)spu_splats(exponent > -127 ? (exponent + 127) << 23 : 1 << 22);
}

static inline vec_uint4 yoke_spu_saturate(vec_float4 v, unsigned scale, int64_t least, int64_t most)
{
    vec_uint4 result = {0};
    v *= yoke_spu_power_of_two((int)scale);
    for (unsigned index = 0; index < 4; index++) {
        double value = v[index];
        result[index] = (unsigned)(value <= (double)least ? least
                                   : value < (double)most ? (int64_t)value
                                                          : most);
    }
    return result;
}

#endif
