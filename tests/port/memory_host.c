/* Reads and writes the memory of memory_core.c, loaded and running, over two boots. */
#undef NDEBUG
#include <assert.h>
#include <string.h>
#include <yoke/yoke.h>

#define CORE 1

static uint64_t address_of(const char *symbol)
{
    uint64_t address;
    assert(yoke_core_symbol(CORE, symbol, &address) == 0);
    return address;
}

static uint32_t get(const char *symbol)
{
    uint32_t value;
    assert(yoke_core_read(CORE, address_of(symbol), &value, sizeof value) == 0);
    return value;
}

static void set(const char *symbol, uint32_t value)
{
    assert(yoke_core_write(CORE, address_of(symbol), &value, sizeof value) == 0);
}

static void await_echo(uint32_t value)
{
    while (get("echoed") != value)
        yoke_sleep_until(yoke_after_ms(1));
}

/* Every byte value, those that the debugger's protocol gives a meaning included. Returns the last byte. */
static uint8_t copy_block(unsigned seed)
{
    static uint8_t sent[19999];
    static uint8_t received[sizeof sent];
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = (uint8_t)(i * seed + i / 256);
    assert(yoke_core_write(CORE, address_of("block") + 1, sent, sizeof sent) == 0);
    assert(yoke_core_read(CORE, address_of("block") + 1, received, sizeof received) == 0);
    assert(memcmp(sent, received, sizeof sent) == 0);
    return sent[sizeof sent - 1];
}

static void check_window(void)
{
    yoke_region_info region;
    assert(yoke_region_describe(1, &region) == 0);
    char text[4] = "";
    assert(yoke_core_write(CORE, get("region_address") + 5, "abc", 4) == 0);
    assert(strcmp((char *)region.base + 5, "abc") == 0);
    assert(yoke_core_read(CORE, get("region_address") + 6, text, 3) == 0 && strcmp(text, "bc") == 0);
}

static void check_holes(void)
{
    const uint64_t holes[] = {0, 0x0C200004, 0x70000000, address_of("zeroed") + (UINT64_C(1) << 32),
                              UINT64_MAX - 1};
    for (size_t i = 0; i < sizeof holes / sizeof *holes; i++) {
        uint32_t word = 0;
        assert(yoke_core_read(CORE, holes[i], &word, sizeof word) == YOKE_ERROR_FOREIGN);
        assert(yoke_core_write(CORE, holes[i], &word, sizeof word) == YOKE_ERROR_FOREIGN);
    }
}

static void boot(const char *image)
{
    assert(yoke_core_load(CORE, image, NULL) == 0);
    assert(get("initialized") == 11 && get("zeroed") == 0);
    set("initialized", 1000);
    set("zeroed", 20000);
    uint8_t last = copy_block(7);
    check_holes();
    assert(get("echoed") == 0);

    assert(yoke_core_start(CORE) == 0);
    await_echo(21000 + last);
    set("zeroed", 30000);
    await_echo(31000 + copy_block(13));
    check_window();
    check_holes();
    assert(yoke_core_stop(CORE) == 0);
}

int main(int count, char **arguments)
{
    assert(count == 2 && yoke_attach() == 0);
    boot(arguments[1]);
    boot(arguments[1]);
    return 0;
}
