/* The processor itself runs the instruction, so all that is decoded here is its length, and the width and
 * direction of its operand. */
#include "window/instruction.h"

#include <string.h>

enum map {
    ONE_BYTE,
    MAP_0F,
    MAP_0F38,
    MAP_0F3A
};

/* Sets of the prefixes that select among vector instructions, in the order of VEX's field. */
enum {
    BARE = 1,
    P66 = 2,
    PF3 = 4,
    PF2 = 8,
    ANY = 15
};

enum {
    LOAD = 1,
    STORE = 2,
    CHANGE = LOAD | STORE
};

/* Widths that the prefixes decide. Smaller numbers are bytes. */
enum {
    SIZED = 100, /* 2, 4 or 8 */
    PAIRED,      /* 1 for an even opcode, else SIZED */
    WORD,        /* 4 or 8 */
    VECTOR,
    HALF_VECTOR,
    FLOATS, /* a vector, one float or one double */
    SHORT   /* of an immediate: as PAIRED, but at most 4 */
};

struct rule {
    uint8_t map, first, last, prefixes;
    uint8_t members; /* bit n: the ModRM byte's middle field may be n */
    uint8_t access, width, immediate;
};

#define ALL 0xFF

/* The first rule that matches counts. */
static const struct rule rules[] = {
    {ONE_BYTE, 0x38, 0x3B, ANY, ALL, LOAD, PAIRED, 0},   /* cmp */
    {ONE_BYTE, 0x00, 0x01, ANY, ALL, CHANGE, PAIRED, 0}, /* add, and the six like it */
    {ONE_BYTE, 0x02, 0x03, ANY, ALL, LOAD, PAIRED, 0},
    {ONE_BYTE, 0x63, 0x63, ANY, ALL, LOAD, 4, 0},         /* movsxd */
    {ONE_BYTE, 0x69, 0x69, ANY, ALL, LOAD, SIZED, SHORT}, /* imul */
    {ONE_BYTE, 0x6B, 0x6B, ANY, ALL, LOAD, SIZED, 1},
    {ONE_BYTE, 0x80, 0x81, ANY, 0x80, LOAD, PAIRED, SHORT},  /* cmp with a constant */
    {ONE_BYTE, 0x80, 0x81, ANY, ALL, CHANGE, PAIRED, SHORT}, /* arithmetic with a constant */
    {ONE_BYTE, 0x83, 0x83, ANY, 0x80, LOAD, SIZED, 1},
    {ONE_BYTE, 0x83, 0x83, ANY, ALL, CHANGE, SIZED, 1},
    {ONE_BYTE, 0x84, 0x85, ANY, ALL, LOAD, PAIRED, 0},   /* test */
    {ONE_BYTE, 0x86, 0x87, ANY, ALL, CHANGE, PAIRED, 0}, /* xchg */
    {ONE_BYTE, 0x88, 0x89, ANY, ALL, STORE, PAIRED, 0},  /* mov */
    {ONE_BYTE, 0x8A, 0x8B, ANY, ALL, LOAD, PAIRED, 0},
    {ONE_BYTE, 0x8F, 0x8F, BARE, 0x01, STORE, 8, 0},     /* pop */
    {ONE_BYTE, 0xC0, 0xC1, ANY, ALL, CHANGE, PAIRED, 1}, /* shifts */
    {ONE_BYTE, 0xD0, 0xD3, ANY, ALL, CHANGE, PAIRED, 0},
    {ONE_BYTE, 0xC6, 0xC7, ANY, 0x01, STORE, PAIRED, SHORT}, /* mov of a constant */
    {ONE_BYTE, 0xF6, 0xF7, ANY, 0x03, LOAD, PAIRED, SHORT},  /* test */
    {ONE_BYTE, 0xF6, 0xF7, ANY, 0x0C, CHANGE, PAIRED, 0},    /* not, neg */
    {ONE_BYTE, 0xF6, 0xF7, ANY, 0xF0, LOAD, PAIRED, 0},      /* mul, div */
    {ONE_BYTE, 0xFE, 0xFF, ANY, 0x03, CHANGE, PAIRED, 0},    /* inc, dec */
    {ONE_BYTE, 0xFF, 0xFF, BARE, 0x54, LOAD, 8, 0},          /* call, jmp, push */

    {ONE_BYTE, 0xD8, 0xD8, ANY, ALL, LOAD, 4, 0}, /* x87 */
    {ONE_BYTE, 0xDA, 0xDA, ANY, ALL, LOAD, 4, 0},
    {ONE_BYTE, 0xDC, 0xDC, ANY, ALL, LOAD, 8, 0},
    {ONE_BYTE, 0xDE, 0xDE, ANY, ALL, LOAD, 2, 0},
    {ONE_BYTE, 0xD9, 0xDB, ANY, 0x01, LOAD, 4, 0},
    {ONE_BYTE, 0xD9, 0xDB, ANY, 0x0E, STORE, 4, 0},
    {ONE_BYTE, 0xDB, 0xDB, ANY, 0x20, LOAD, 10, 0},
    {ONE_BYTE, 0xDB, 0xDB, ANY, 0x80, STORE, 10, 0},
    {ONE_BYTE, 0xDD, 0xDD, ANY, 0x01, LOAD, 8, 0},
    {ONE_BYTE, 0xDD, 0xDD, ANY, 0x0E, STORE, 8, 0},
    {ONE_BYTE, 0xDF, 0xDF, ANY, 0x01, LOAD, 2, 0},
    {ONE_BYTE, 0xDF, 0xDF, ANY, 0x0E, STORE, 2, 0},
    {ONE_BYTE, 0xDF, 0xDF, ANY, 0x20, LOAD, 8, 0},
    {ONE_BYTE, 0xDF, 0xDF, ANY, 0x80, STORE, 8, 0},

    {MAP_0F, 0x40, 0x4F, ANY, ALL, LOAD, SIZED, 0},    /* cmov */
    {MAP_0F, 0x90, 0x9F, ANY, ALL, STORE, 1, 0},       /* set */
    {MAP_0F, 0xA3, 0xA3, ANY, ALL, LOAD, SIZED, 0},    /* bt */
    {MAP_0F, 0xA4, 0xA4, ANY, ALL, CHANGE, SIZED, 1},  /* shld */
    {MAP_0F, 0xAC, 0xAC, ANY, ALL, CHANGE, SIZED, 1},  /* shrd */
    {MAP_0F, 0xA5, 0xAD, ANY, ALL, CHANGE, SIZED, 0},  /* shld, bts, shrd */
    {MAP_0F, 0xAF, 0xAF, ANY, ALL, LOAD, SIZED, 0},    /* imul */
    {MAP_0F, 0xB0, 0xB1, ANY, ALL, CHANGE, PAIRED, 0}, /* cmpxchg */
    {MAP_0F, 0xB3, 0xB3, ANY, ALL, CHANGE, SIZED, 0},  /* btr */
    {MAP_0F, 0xB6, 0xB6, ANY, ALL, LOAD, 1, 0},        /* movzx */
    {MAP_0F, 0xB7, 0xB7, ANY, ALL, LOAD, 2, 0},
    {MAP_0F, 0xBA, 0xBA, ANY, 0x10, LOAD, SIZED, 1}, /* bt with a constant */
    {MAP_0F, 0xBA, 0xBA, ANY, 0xE0, CHANGE, SIZED, 1},
    {MAP_0F, 0xBB, 0xBB, ANY, ALL, CHANGE, SIZED, 0}, /* btc */
    {MAP_0F, 0xB8, 0xBD, ANY, ALL, LOAD, SIZED, 0},   /* popcnt, bsf, bsr */
    {MAP_0F, 0xBE, 0xBE, ANY, ALL, LOAD, 1, 0},       /* movsx */
    {MAP_0F, 0xBF, 0xBF, ANY, ALL, LOAD, 2, 0},
    {MAP_0F, 0xC0, 0xC1, ANY, ALL, CHANGE, PAIRED, 0}, /* xadd */
    {MAP_0F, 0xC3, 0xC3, ANY, ALL, STORE, WORD, 0},    /* movnti */

    {MAP_0F, 0x10, 0x10, ANY, ALL, LOAD, FLOATS, 0}, /* movups, movss, movsd */
    {MAP_0F, 0x11, 0x11, ANY, ALL, STORE, FLOATS, 0},
    {MAP_0F, 0x13, 0x13, ANY, ALL, STORE, 8, 0}, /* movlps, movhps, movddup */
    {MAP_0F, 0x17, 0x17, ANY, ALL, STORE, 8, 0},
    {MAP_0F, 0x14, 0x15, ANY, ALL, LOAD, VECTOR, 0},
    {MAP_0F, 0x12, 0x16, BARE | P66 | PF2, ALL, LOAD, 8, 0},
    {MAP_0F, 0x28, 0x28, ANY, ALL, LOAD, VECTOR, 0},     /* movaps */
    {MAP_0F, 0x2A, 0x2A, PF3 | PF2, ALL, LOAD, WORD, 0}, /* from an integer */
    {MAP_0F, 0x29, 0x2B, BARE | P66, ALL, STORE, VECTOR, 0},
    {MAP_0F, 0x2C, 0x2D, PF3 | PF2, ALL, LOAD, FLOATS, 0}, /* to an integer */
    {MAP_0F, 0x2E, 0x2F, BARE, ALL, LOAD, 4, 0},           /* comiss */
    {MAP_0F, 0x2E, 0x2F, P66, ALL, LOAD, 8, 0},
    {MAP_0F, 0x5A, 0x5A, BARE, ALL, LOAD, HALF_VECTOR, 0}, /* cvtps2pd */
    {MAP_0F, 0x5B, 0x5B, ANY, ALL, LOAD, VECTOR, 0},
    {MAP_0F, 0x51, 0x5F, ANY, ALL, LOAD, FLOATS, 0}, /* arithmetic */
    {MAP_0F, 0x6E, 0x6E, ANY, ALL, LOAD, WORD, 0},   /* movd */
    {MAP_0F, 0x70, 0x70, P66 | PF3 | PF2, ALL, LOAD, VECTOR, 1},
    {MAP_0F, 0x60, 0x76, P66 | PF3 | PF2, ALL, LOAD, VECTOR, 0},
    {MAP_0F, 0x78, 0x79, PF3 | PF2, ALL, LOAD, FLOATS, 0}, /* to and from an unsigned integer */
    {MAP_0F, 0x7B, 0x7B, PF3 | PF2, ALL, LOAD, WORD, 0},
    {MAP_0F, 0x7E, 0x7E, PF3, ALL, LOAD, 8, 0}, /* movq, movd */
    {MAP_0F, 0x7E, 0x7E, ANY, ALL, STORE, WORD, 0},
    {MAP_0F, 0x7F, 0x7F, P66 | PF3 | PF2, ALL, STORE, VECTOR, 0},
    {MAP_0F, 0xC2, 0xC2, ANY, ALL, LOAD, FLOATS, 1}, /* cmpss */
    {MAP_0F, 0xC4, 0xC4, ANY, ALL, LOAD, 2, 1},      /* pinsrw */
    {MAP_0F, 0xC6, 0xC6, ANY, ALL, LOAD, VECTOR, 1},
    {MAP_0F, 0xD6, 0xD6, P66, ALL, STORE, 8, 0},
    {MAP_0F, 0xE6, 0xE6, PF3, ALL, LOAD, HALF_VECTOR, 0}, /* cvtdq2pd */
    {MAP_0F, 0xE7, 0xE7, P66, ALL, STORE, VECTOR, 0},
    {MAP_0F, 0xD4, 0xEF, P66, ALL, LOAD, VECTOR, 0}, /* integer arithmetic */
    {MAP_0F, 0xF8, 0xFE, P66, ALL, LOAD, VECTOR, 0},

    {MAP_0F38, 0x18, 0x18, P66, ALL, LOAD, 4, 0}, /* broadcasts */
    {MAP_0F38, 0x19, 0x19, P66, ALL, LOAD, 8, 0},
    {MAP_0F38, 0x58, 0x58, P66, ALL, LOAD, 4, 0},
    {MAP_0F38, 0x59, 0x59, P66, ALL, LOAD, 8, 0},
    {MAP_0F38, 0x78, 0x78, P66, ALL, LOAD, 1, 0},
    {MAP_0F38, 0x79, 0x79, P66, ALL, LOAD, 2, 0},
    {MAP_0F38, 0x99, 0x99, P66, ALL, LOAD, WORD, 0},   /* fused multiply and add, of one number */
    {MAP_0F38, 0xF0, 0xF1, PF2, ALL, LOAD, PAIRED, 0}, /* crc32 */
    {MAP_0F38, 0xF0, 0xF0, ANY, ALL, LOAD, SIZED, 0},  /* movbe */
    {MAP_0F38, 0xF1, 0xF1, ANY, ALL, STORE, SIZED, 0},
    {MAP_0F38, 0xF2, 0xF7, ANY, ALL, LOAD, WORD, 0}, /* andn, shlx and the like */

    {MAP_0F3A, 0x0A, 0x0A, P66, ALL, LOAD, 4, 1}, /* roundss */
    {MAP_0F3A, 0x0B, 0x0B, P66, ALL, LOAD, 8, 1},
    {MAP_0F3A, 0x14, 0x14, P66, ALL, STORE, 1, 1}, /* pextr */
    {MAP_0F3A, 0x15, 0x15, P66, ALL, STORE, 2, 1},
    {MAP_0F3A, 0x16, 0x16, P66, ALL, STORE, WORD, 1},
    {MAP_0F3A, 0x17, 0x17, P66, ALL, STORE, 4, 1},
    {MAP_0F3A, 0x20, 0x20, P66, ALL, LOAD, 1, 1}, /* pinsr */
    {MAP_0F3A, 0x21, 0x21, P66, ALL, LOAD, 4, 1},
    {MAP_0F3A, 0x22, 0x22, P66, ALL, LOAD, WORD, 1},
    {MAP_0F3A, 0xF0, 0xF0, PF2, ALL, LOAD, WORD, 1}, /* rorx */
};

struct decoder {
    const uint8_t *next;
    struct yoke_instruction *instruction;
    unsigned map, opcode, prefix;
    size_t vector;
    bool narrow, wide, short_address, high_register, broadcast, masked;
};

/* Takes a byte that the moved instruction has too. */
static uint8_t keep(struct decoder *decoder)
{
    return decoder->instruction->moved[decoder->instruction->moved_length++] = *decoder->next++;
}

static void read_prefixes(struct decoder *decoder)
{
    for (;;) {
        switch (*decoder->next) {
        case 0x66:
            decoder->narrow = true;
            decoder->prefix = decoder->prefix == BARE ? P66 : decoder->prefix;
            keep(decoder);
            break;
        case 0xF2:
        case 0xF3:
            decoder->prefix = keep(decoder) == 0xF2 ? PF2 : PF3;
            break;
        case 0x67:
            decoder->short_address = true;
            decoder->next++;
            break;
        case 0x26:
        case 0x2E:
        case 0x36:
        case 0x3E:
        case 0x64:
        case 0x65: /* segments */
        case 0xF0: /* lock */
            decoder->next++;
            break;
        default:
            return;
        }
    }
}

static void read_vector_prefix(struct decoder *decoder)
{
    uint8_t kind = keep(decoder);
    decoder->map = kind == 0xC5 ? MAP_0F : keep(decoder) & (kind == 0x62 ? 0x07U : 0x1FU);
    uint8_t fields = keep(decoder);
    decoder->prefix = 1U << (fields & 3);
    decoder->wide = kind != 0xC5 && fields & 0x80;
    decoder->vector = fields & 4 ? 32 : 16;
    if (kind == 0x62) {
        fields = keep(decoder);
        decoder->vector = (size_t)16 << (fields >> 5 & 3);
        decoder->broadcast = fields & 0x10;
        decoder->masked = fields & 7;
    }
}

static void read_opcode(struct decoder *decoder)
{
    if ((*decoder->next & 0xF0) == 0x40) {
        uint8_t extension = keep(decoder);
        decoder->wide = extension & 8;
        decoder->high_register = extension & 4;
    }
    if (*decoder->next == 0xC4 || *decoder->next == 0xC5 || *decoder->next == 0x62) {
        read_vector_prefix(decoder);
    } else if (*decoder->next == 0x0F) {
        keep(decoder);
        decoder->map = MAP_0F;
        if (*decoder->next == 0x38 || *decoder->next == 0x3A)
            decoder->map = keep(decoder) == 0x38 ? MAP_0F38 : MAP_0F3A;
    }
    decoder->opcode = keep(decoder);
}

static size_t bytes_of(const struct decoder *decoder, unsigned width)
{
    size_t word = decoder->wide ? 8 : 4;
    size_t sized = decoder->narrow && !decoder->wide ? 2 : word;
    size_t paired = decoder->opcode & 1 ? sized : 1;
    size_t vector = decoder->broadcast ? word : decoder->vector;
    switch (width) {
    case SIZED:
        return sized;
    case PAIRED:
        return paired;
    case SHORT:
        return paired < 4 ? paired : 4;
    case WORD:
        return word;
    case VECTOR:
        return vector;
    case HALF_VECTOR:
        return decoder->broadcast ? word : vector / 2;
    case FLOATS:
        return decoder->prefix == PF3 ? 4 : decoder->prefix == PF2 ? 8 : vector;
    default:
        return width;
    }
}

/* One rule stands for a family that differs only in the operation. */
static unsigned first_of_family(unsigned map, unsigned opcode)
{
    if (map == ONE_BYTE && opcode < 0x38)
        return opcode & 7;
    if (map == MAP_0F38 && opcode >= 0x99 && opcode <= 0xBF && (opcode & 9) == 9)
        return 0x99;
    return opcode;
}

static const struct rule *find_rule(const struct decoder *decoder, unsigned member)
{
    unsigned opcode = first_of_family(decoder->map, decoder->opcode);
    for (const struct rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++)
        if (rule->map == decoder->map && opcode >= rule->first && opcode <= rule->last &&
            rule->prefixes & decoder->prefix && rule->members >> member & 1)
            return rule;
    return NULL;
}

/* Passes over the ModRM byte and the address that follows it. Returns the byte's middle field. */
static unsigned skip_address(struct decoder *decoder)
{
    unsigned byte = *decoder->next++, mode = byte >> 6, base = byte & 7;
    if (base == 4)
        base = *decoder->next++ & 7U;
    if (mode == 1)
        decoder->next += 1;
    else if (mode == 2 || (mode == 0 && base == 5))
        decoder->next += 4;
    return byte >> 3 & 7;
}

/* `mov` between the accumulator and a 64-bit address has no ModRM byte, so it becomes the `mov` that has one.
 */
static void skip_absolute_address(struct decoder *decoder)
{
    decoder->opcode = (decoder->opcode & 2 ? 0x88U : 0x8AU) | (decoder->opcode & 1);
    decoder->instruction->moved[decoder->instruction->moved_length - 1] = (uint8_t)decoder->opcode;
    decoder->next += decoder->short_address ? 4 : 8;
}

static enum yoke_instruction_form form_of(const struct decoder *decoder, unsigned member)
{
    if (decoder->map == MAP_0F && (decoder->opcode & 0xE7) == 0xA3)
        return YOKE_FORM_BIT;
    if (decoder->map == ONE_BYTE && decoder->opcode == 0xFF && (member == 2 || member == 4))
        return member == 2 ? YOKE_FORM_CALL : YOKE_FORM_JUMP;
    return YOKE_FORM_PLAIN;
}

static bool read_operands(struct decoder *decoder)
{
    struct yoke_instruction *instruction = decoder->instruction;
    unsigned member = 0;
    if (decoder->map == ONE_BYTE && (decoder->opcode & 0xFC) == 0xA0)
        skip_absolute_address(decoder);
    else
        member = skip_address(decoder);
    const struct rule *rule = find_rule(decoder, member);
    if (!rule || decoder->masked)
        return false;
    instruction->form = form_of(decoder, member);
    instruction->bit_register = member + (decoder->high_register ? 8 : 0);
    instruction->loads = rule->access & LOAD;
    instruction->stores = rule->access & STORE;
    instruction->width = bytes_of(decoder, rule->width);

    /* This mode is relative to the instruction pointer whatever the prefixes say of base and index. */
    instruction->moved[instruction->moved_length++] = (uint8_t)(member << 3 | 5);
    instruction->distance_at = instruction->moved_length;
    instruction->moved_length += 4;
    for (size_t left = bytes_of(decoder, rule->immediate); left > 0; left--)
        keep(decoder);
    return true;
}

bool yoke_instruction_decode(const uint8_t *code, struct yoke_instruction *instruction)
{
    memset(instruction, 0, sizeof *instruction);
    struct decoder decoder = {.next = code, .instruction = instruction, .prefix = BARE, .vector = 16};
    read_prefixes(&decoder);
    read_opcode(&decoder);
    unsigned pair = decoder.opcode & 0xFE;
    if (decoder.map == ONE_BYTE && (pair == 0xA4 || pair == 0xAA) && !decoder.short_address) {
        instruction->form = pair == 0xA4 ? YOKE_FORM_COPY : YOKE_FORM_FILL;
        instruction->width = bytes_of(&decoder, PAIRED);
        instruction->repeats = decoder.prefix == PF3;
    } else if (!read_operands(&decoder)) {
        return false;
    }
    instruction->length = (size_t)(decoder.next - code);
    return true;
}
