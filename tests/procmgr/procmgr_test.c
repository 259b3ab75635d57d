/* ProcMgr against real cores. The arguments are their target and the image of slave.c. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ti/syslink/Std.h>

#include <ti/syslink/ProcMgr.h>
#include <ti/syslink/SysLink.h>
#include <ti/syslink/inc/_ProcMgr.h>
#include <yoke/yoke.h>

#include "../control/scratch.h"
#include "samples.h"

enum {
    DSP = 1,
    SLAVES = 3,
    RAW = 2,
    RAW_BYTES = 0x10000,
};

#define expect(call, result) assert_int_equal(call, result)
#define USER ProcMgr_AddrType_MasterUsrVirt
#define SLAVE ProcMgr_AddrType_SlaveVirt

static char *image;
static ProcMgr_Handle handle;
static UInt32 file;

static UInt32 symbol(String name)
{
    UInt32 address;
    expect(ProcMgr_getSymbolAddress(handle, file, name, &address), 0);
    return address;
}

static Int read_bytes(UInt32 address, void *buffer, UInt32 size)
{
    UInt32 done = size;
    Int status = ProcMgr_read(handle, address, &done, buffer);
    expect(done, status < 0 ? 0 : size);
    return status;
}

static UInt32 peek(UInt32 address)
{
    UInt32 value;
    expect(read_bytes(address, &value, sizeof value), 0);
    return value;
}

static Int poke(UInt32 address, UInt32 value)
{
    return ProcMgr_write(handle, address, &(UInt32){sizeof value}, &value);
}

static Int attach(ProcMgr_BootMode mode)
{
    return ProcMgr_attach(handle, &(ProcMgr_AttachParams){.bootMode = mode});
}

static Int load(String path)
{
    return ProcMgr_load(handle, path, 0, NULL, NULL, &file);
}

static void start_and_meet(void)
{
    expect(ProcMgr_start(handle, NULL), 0);
    file = ProcMgr_getLoadedFileId(handle);
    while (!peek(symbol("region_address")))
        usleep(2000);
}

static char *region_base(int region)
{
    yoke_region_info info;
    expect(yoke_region_describe(region, &info), 0);
    return info.base;
}

static UInt32 to_slave(void *pointer)
{
    Ptr address;
    expect(ProcMgr_translateAddr(handle, &address, SLAVE, pointer, USER), 0);
    return (UInt32)(uintptr_t)address;
}

static int set_up(void **state)
{
    (void)state;
    SysLink_setup();
    return ProcMgr_open(&handle, DSP);
}

static int tear_down(void **state)
{
    (void)state;
    for (int core = DSP; core <= SLAVES; core++) {
        yoke_core_stop(core);
        while (yoke_core_release(core) > 0)
            continue;
    }
    Int status = ProcMgr_close(&handle);
    SysLink_destroy();
    return status;
}

static void a_life_passes_through_every_state(void **state)
{
    (void)state;
    expect(ProcMgr_getState(handle), ProcMgr_State_Unknown);
    expect(ProcMgr_attach(handle, NULL), 0);
    expect(ProcMgr_getState(handle), ProcMgr_State_Powered);
    expect(ProcMgr_start(handle, NULL), ProcMgr_E_INVALIDSTATE);
    expect(ProcMgr_load(handle, image, 3, (String[]){"first", "", "a b"}, NULL, &file), 0);
    expect(ProcMgr_getState(handle), ProcMgr_State_Loaded);
    expect(ProcMgr_getLoadedFileId(handle), file);
    expect(ProcMgr_stop(handle), ProcMgr_E_INVALIDSTATE);
    expect(peek(symbol("output")), 0);
    expect(poke(symbol("_input"), 21), 0);
    start_and_meet();
    expect(ProcMgr_getState(handle), ProcMgr_State_Running);
    expect(peek(symbol("output")), 42);
    expect(ProcMgr_start(handle, NULL), ProcMgr_E_INVALIDSTATE);
    expect(ProcMgr_unload(handle, file), ProcMgr_E_INVALIDSTATE);
    expect(load(image), ProcMgr_E_INVALIDSTATE);

    UInt32 output = symbol("output"), first_file = file;
    expect(ProcMgr_stop(handle), 0);
    expect(ProcMgr_getState(handle), ProcMgr_State_Reset);
    expect(symbol("output"), output);
    expect(peek(output), 42);
    expect(poke(output, 1), ProcMgr_E_TRANSLATE);
    start_and_meet();
    expect(file, first_file);
    expect(peek(output), 14);
    char words[64];
    expect(read_bytes(symbol("words"), words, sizeof words), 0);
    assert_string_equal(words, "first||a b|");

    expect(ProcMgr_stop(handle), 0);
    expect(ProcMgr_unload(handle, file), 0);
    expect(ProcMgr_unload(handle, file), ProcMgr_E_INVALIDARG);
    expect(ProcMgr_getLoadedFileId(handle), 0);
    expect(ProcMgr_getState(handle), ProcMgr_State_Powered);
    expect(ProcMgr_detach(handle), 0);
    expect(ProcMgr_getState(handle), ProcMgr_State_Unknown);
}

static void a_program_that_ends_is_still_stopped_and_unloaded(void **state)
{
    (void)state;
    for (UInt32 status = 0; status <= 3; status += 3) {
        expect(load(image), 0);
        expect(poke(symbol("exit_status"), status), 0);
        expect(ProcMgr_start(handle, NULL), 0);
        while (ProcMgr_getState(handle) == ProcMgr_State_Running)
            usleep(2000);
        expect(ProcMgr_getState(handle), status ? ProcMgr_State_Unavailable : ProcMgr_State_Reset);
        assert_true(symbol("main") != symbol("input"));
        expect(ProcMgr_stop(handle), 0);
        expect(ProcMgr_unload(handle, file), 0);
    }
}

static void power_ends_with_the_last_detach(void **state)
{
    (void)state;
    expect(attach(ProcMgr_BootMode_Boot), 0);
    expect(attach(ProcMgr_BootMode_Boot), ProcMgr_S_ALREADYSETUP);
    expect(load(image), 0);
    expect(ProcMgr_start(handle, NULL), 0);
    expect(ProcMgr_detach(handle), ProcMgr_S_BUSY);
    expect(ProcMgr_getState(handle), ProcMgr_State_Running);
    expect(ProcMgr_detach(handle), 0);
    expect(ProcMgr_getState(handle), ProcMgr_State_Unknown);

    /* A core that was up before the attach is another's to power. */
    expect(yoke_core_start(DSP), 0);
    expect(attach(ProcMgr_BootMode_Boot), 0);
    expect(ProcMgr_detach(handle), 0);
    expect(ProcMgr_getState(handle), ProcMgr_State_Running);
}

static void boot_modes_leave_steps_to_others(void **state)
{
    (void)state;
    expect(attach(ProcMgr_BootMode_NoLoad_Pwr), 0);
    expect(load(image), ProcMgr_E_ACCESSDENIED);
    start_and_meet();
    expect(ProcMgr_detach(handle), 0);
    expect(ProcMgr_getState(handle), ProcMgr_State_Unknown);

    expect(attach(ProcMgr_BootMode_NoBoot), 0);
    expect(ProcMgr_start(handle, NULL), ProcMgr_E_INVALIDSTATE);
    expect(ProcMgr_detach(handle), 0);

    expect(attach(ProcMgr_BootMode_NoLoad_NoPwr), 0);
    expect(yoke_core_load(DSP, image, NULL), 0);
    expect(ProcMgr_start(handle, NULL), 0);
    expect(ProcMgr_detach(handle), 0);

    expect(attach(ProcMgr_BootMode_NoBoot), 0);
    start_and_meet();
    expect(ProcMgr_stop(handle), 0);
    expect(ProcMgr_unload(handle, file), 0);
    expect(ProcMgr_detach(handle), 0);
    expect(ProcMgr_getState(handle), ProcMgr_State_Running);
}

static void sections_come_from_the_file(void **state)
{
    (void)state;
    expect(load(image), 0);
    ProcMgr_SectionInfo section;
    UInt32 data[2];
    expect(ProcMgr_getSectionInfo(handle, file, ".settings", &section), 0);
    expect(section.size, sizeof data);
    expect(section.virtualAddress, symbol("settings"));
    expect(section.physicalAddress, section.virtualAddress);
    expect(peek(section.virtualAddress + 4), 0x5678);
    expect(poke(section.virtualAddress, 1), 0);
    expect(ProcMgr_getSectionData(handle, file, &section, data), 0);
    assert_memory_equal(data, ((UInt32[]){0x1234, 0x5678}), sizeof data);
    section.size++;
    expect(ProcMgr_getSectionData(handle, file, &section, data), ProcMgr_E_INVALIDARG);
    section.sectId = 5000;
    expect(ProcMgr_getSectionData(handle, file, &section, data), ProcMgr_E_NOTFOUND);
    expect(ProcMgr_getSectionInfo(handle, file, ".absent", &section), ProcMgr_E_NOTFOUND);
    expect(ProcMgr_getSymbolAddress(handle, file, "absent", data), ProcMgr_E_SYMBOLNOTFOUND);
    expect(ProcMgr_getSymbolAddress(handle, file + 1, "main", data), ProcMgr_E_INVALIDARG);
}

static void a_translated_address_is_the_one_that_the_core_uses(void **state)
{
    (void)state;
    char *base = region_base(RAW);
    UInt32 address = to_slave(base);
    expect(poke(address, 0xC0FFEE), 0);
    expect(*(UInt32 *)base, 0xC0FFEE);
    expect(load(image), 0);
    start_and_meet();
    expect(peek(symbol("region_address")), address);
    expect(peek(symbol("region_word")), 0xC0FFEE);
    expect(to_slave(base + RAW_BYTES - 1), address + RAW_BYTES - 1);

    Ptr found, input = (Ptr)(uintptr_t)symbol("input");
    for (ProcMgr_AddrType type = 0; type < SLAVE; type++) {
        expect(ProcMgr_translateAddr(handle, &found, type, (Ptr)(uintptr_t)(address + 8), SLAVE), 0);
        assert_ptr_equal(found, base + 8);
    }
    expect(ProcMgr_translateAddr(handle, &found, ProcMgr_AddrType_SlavePhys, input, SLAVE), 0);
    assert_ptr_equal(found, input);
    expect(ProcMgr_translateAddr(handle, &found, USER, input, SLAVE), ProcMgr_E_TRANSLATE);
    assert_null(found);
    expect(ProcMgr_translateAddr(handle, &found, SLAVE, &found, USER), ProcMgr_E_TRANSLATE);
    expect(ProcMgr_translateAddr(handle, &found, SLAVE, region_base(1), USER), ProcMgr_E_TRANSLATE);
    expect(read_bytes(0, &found, 4), ProcMgr_E_TRANSLATE);
    expect(read_bytes(0xFFFFFFFE, &found, 4), ProcMgr_E_TRANSLATE);
    expect(poke(0xF0000000, 1), ProcMgr_E_TRANSLATE);
}

/* The count of the entry that starts at this address and has this size, or 0. */
static UInt16 listed(UInt32 address, UInt32 size)
{
    UInt32 room = ProcMgr_getMaxMemoryRegions(handle);
    ProcMgr_ProcInfo *info = malloc(sizeof *info + room * sizeof(ProcMgr_MappedMemEntry));
    expect(ProcMgr_getProcInfo(handle, info), 0);
    expect(info->bootMode, ProcMgr_BootMode_NoLoad_Pwr);
    expect(info->maxMemoryRegions, room);
    UInt16 count = 0;
    for (UInt16 index = 0; index < info->numMemEntries; index++) {
        const ProcMgr_AddrInfo *entry = &info->memEntries[index].info;
        if (entry->addr[SLAVE] == address && entry->size == size) {
            expect(to_slave((Ptr)(uintptr_t)entry->addr[USER]), address);
            count = entry->refCount;
        }
    }
    free(info);
    return count;
}

static void mappings_are_counted_and_listed(void **state)
{
    (void)state;
    expect(attach(ProcMgr_BootMode_NoLoad_Pwr), 0);
    UInt32 address = to_slave(region_base(RAW));
    expect(listed(address, RAW_BYTES), 1);
    ProcMgr_AddrInfo part = {.addr[SLAVE] = address + 64, .size = 32};
    expect(ProcMgr_map(handle, ProcMgr_MASTERUSRVIRT, &part, SLAVE), 0);
    expect(part.addr[USER], (uintptr_t)region_base(RAW) + 64);
    expect(ProcMgr_map(handle, ProcMgr_SLAVEVIRT, &part, ProcMgr_AddrType_MasterPhys), 0);
    expect(listed(address + 64, 32), 2);
    expect(ProcMgr_unmap(handle, ProcMgr_SLAVEVIRT, &part, USER), 0);
    expect(ProcMgr_unmap(handle, ProcMgr_MASTERUSRVIRT, &part, SLAVE), 0);
    assert_false(part.isMapped);
    expect(listed(address + 64, 32), 0);
    expect(ProcMgr_unmap(handle, ProcMgr_MASTERUSRVIRT, &part, SLAVE), ProcMgr_E_MAP);

    part.addr[SLAVE] = 0x1000;
    expect(ProcMgr_map(handle, ProcMgr_SLAVEVIRT, &part, USER), ProcMgr_E_MAP);
    part.size = RAW_BYTES;
    expect(ProcMgr_map(handle, ProcMgr_MASTERUSRVIRT, &part, USER), ProcMgr_E_MAP);
    for (part.size = 1; part.size <= YOKE_MAPPINGS_MAX; part.size++)
        expect(ProcMgr_map(handle, ProcMgr_MASTERUSRVIRT, &part, USER), 0);
    expect(ProcMgr_map(handle, ProcMgr_MASTERUSRVIRT, &part, USER), ProcMgr_E_RESOURCE);
}

static Int load_sample(enum sample_kind kind, size_t missing)
{
    struct sample sample = sample_make(kind);
    char path[] = "/tmp/yoke-sample-XXXXXX";
    int descriptor = mkstemp(path);
    expect(write(descriptor, sample.bytes, sample.size - missing), sample.size - missing);
    Int status = load(path);
    /* What is loaded must not depend on the file any more. */
    expect(ftruncate(descriptor, 0), 0);
    close(descriptor);
    unlink(path);
    return status;
}

static void a_foreign_image_loads_and_reads_but_does_not_start(void **state)
{
    (void)state;
    for (enum sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        expect(load_sample(kind, 0), 0);
        expect(ProcMgr_start(handle, NULL), ProcMgr_E_FAIL);
        assert_non_null(strstr(yoke_control_message(), "cannot run (TI C6000"));
        expect(load_sample(kind, 1), ProcMgr_E_FAIL);
        assert_non_null(strstr(yoke_control_message(), "truncated"));
        expect(ProcMgr_getState(handle), ProcMgr_State_Loaded);

        char bytes[25] = "";
        expect(read_bytes(symbol("_main"), bytes, 24), 0);
        assert_string_equal(bytes, SAMPLE_TEXT_BYTES SAMPLE_DATA_BYTES);
        expect(read_bytes(SAMPLE_TEXT, bytes, 25), ProcMgr_E_TRANSLATE);
        expect(read_bytes(0, bytes, 4), ProcMgr_E_TRANSLATE);
        UInt32 last = symbol("counter") + SAMPLE_BSS_BYTES - 4;
        expect(peek(last), 0);
        expect(poke(last, 5), 0);
        expect(peek(last), 5);
        ProcMgr_SectionInfo section;
        expect(ProcMgr_getSectionInfo(handle, file, ".initialised_data", &section), 0);
        expect(section.physicalAddress, SAMPLE_DATA_PHYSICAL);
        expect(ProcMgr_getSectionInfo(handle, file, ".comment", &section), 0);
        expect(ProcMgr_getSectionData(handle, file, &section, bytes), 0);
        assert_memory_equal(bytes, SAMPLE_NOTE_BYTES, 4);
    }
    expect(ProcMgr_unload(handle, file), 0);
    expect(load_sample(SAMPLE_COFF, 0), 0);
    expect(load(image), 0);
    start_and_meet();
}

static void *boot_slave(void *core)
{
    ProcMgr_Handle own;
    UInt32 own_file;
    bool good = ProcMgr_open(&own, (UInt16)(uintptr_t)core) >= 0 && ProcMgr_attach(own, NULL) == 0 &&
                ProcMgr_load(own, image, 0, NULL, NULL, &own_file) == 0 && ProcMgr_start(own, NULL) == 0 &&
                ProcMgr_getState(own) == ProcMgr_State_Running && ProcMgr_close(&own) >= 0;
    return good ? core : NULL;
}

static void threads_boot_cores_at_once(void **state)
{
    (void)state;
    pthread_t threads[SLAVES + 1];
    for (uintptr_t core = DSP; core <= SLAVES; core++)
        expect(pthread_create(&threads[core], NULL, boot_slave, (void *)core), 0);
    for (uintptr_t core = DSP; core <= SLAVES; core++) {
        void *result;
        expect(pthread_join(threads[core], &result), 0);
        expect((uintptr_t)result, core);
    }
}

static void expect_everywhere(ProcMgr_Handle bad, Int status)
{
    UInt32 word = 4;
    Ptr pointer;
    ProcMgr_AddrInfo part = {.size = 1};
    ProcMgr_SectionInfo section = {0};
    const Int results[] = {
        ProcMgr_attach(bad, NULL),
        ProcMgr_detach(bad),
        ProcMgr_load(bad, image, 0, NULL, NULL, &word),
        ProcMgr_unload(bad, 1),
        ProcMgr_start(bad, NULL),
        ProcMgr_stop(bad),
        ProcMgr_control(bad, 0, NULL),
        ProcMgr_read(bad, 0, &word, &word),
        ProcMgr_write(bad, 0, &word, &word),
        ProcMgr_translateAddr(bad, &pointer, USER, NULL, SLAVE),
        ProcMgr_map(bad, ProcMgr_SLAVEVIRT, &part, USER),
        ProcMgr_unmap(bad, ProcMgr_SLAVEVIRT, &part, USER),
        ProcMgr_getProcInfo(bad, &(ProcMgr_ProcInfo){0}),
        ProcMgr_getSymbolAddress(bad, 1, "main", &word),
        ProcMgr_getSectionInfo(bad, 1, ".text", &section),
        ProcMgr_getSectionData(bad, 1, &section, &word),
        ProcMgr_close(&(ProcMgr_Handle){bad}),
    };
    for (size_t index = 0; index < sizeof results / sizeof *results; index++)
        expect(results[index], status);
    expect(ProcMgr_getState(bad), ProcMgr_State_Unknown);
    expect(ProcMgr_getLoadedFileId(bad), 0);
    expect(ProcMgr_getMaxMemoryRegions(bad), 0);
}

static void handles_are_counted_and_checked(void **state)
{
    (void)state;
    ProcMgr_Config config = {1};
    ProcMgr_getConfig(&config);
    expect(config.reserved, 0);
    expect(ProcMgr_setup(&config), ProcMgr_S_ALREADYSETUP);
    expect(ProcMgr_destroy(), ProcMgr_S_SETUP);
    ProcMgr_Handle other;
    expect(ProcMgr_open(&other, DSP), ProcMgr_S_ALREADYEXISTS);
    expect(ProcMgr_close(&other), ProcMgr_S_OPENHANDLE);
    assert_null(other);
    expect(ProcMgr_open(&other, DSP + 1), 0);
    ProcMgr_Handle closed = other;
    expect(ProcMgr_close(&other), 0);
    expect_everywhere(closed, ProcMgr_E_HANDLE);
    expect_everywhere(NULL, ProcMgr_E_HANDLE);
    expect_everywhere((ProcMgr_Handle)0x1234, ProcMgr_E_HANDLE);
    SysLink_destroy();
    expect_everywhere(handle, ProcMgr_E_INVALIDSTATE);
    expect(ProcMgr_open(&other, DSP), ProcMgr_E_INVALIDSTATE);
    SysLink_setup();
    expect(ProcMgr_open(&handle, DSP), 0);
}

static void bad_arguments_give_their_status(void **state)
{
    (void)state;
    ProcMgr_AttachParams attaching = {ProcMgr_BootMode_NoBoot, &attaching};
    ProcMgr_StartParams starting = {1};
    ProcMgr_getAttachParams(NULL, &attaching);
    ProcMgr_getStartParams(handle, &starting);
    assert_true(attaching.bootMode == ProcMgr_BootMode_Boot && !attaching.bootParams && !starting.reserved);
    ProcMgr_getAttachParams(handle, NULL);
    ProcMgr_getStartParams(handle, NULL);
    UInt32 word = 4;
    expect(ProcMgr_getSymbolAddress(handle, 0, "main", &word), ProcMgr_E_INVALIDSTATE);
    expect(load("absent"), ProcMgr_E_FAIL);
    expect(load(image), 0);

    Ptr pointer;
    ProcMgr_SectionInfo section = {0};
    ProcMgr_AddrInfo part = {.size = 1};
    const Int results[] = {
        ProcMgr_open(NULL, DSP),
        ProcMgr_open(&(ProcMgr_Handle){0}, SLAVES + 1),
        ProcMgr_close(NULL),
        attach(ProcMgr_BootMode_EndValue),
        load(NULL),
        load(""),
        ProcMgr_load(handle, image, 0, NULL, NULL, NULL),
        ProcMgr_load(handle, image, 1, NULL, NULL, &word),
        ProcMgr_load(handle, image, 2, (String[]){"a", NULL}, NULL, &word),
        ProcMgr_load(handle, image, UINT32_MAX, &image, NULL, &word),
        ProcMgr_unload(handle, file + 1),
        ProcMgr_control(handle, 1, NULL),
        ProcMgr_read(handle, 0, NULL, &word),
        ProcMgr_write(handle, 0, &word, NULL),
        ProcMgr_translateAddr(handle, NULL, USER, NULL, SLAVE),
        ProcMgr_translateAddr(handle, &pointer, ProcMgr_AddrType_EndValue, NULL, SLAVE),
        ProcMgr_translateAddr(handle, &pointer, USER, NULL, (ProcMgr_AddrType)-1),
        ProcMgr_map(handle, 0, &part, USER),
        ProcMgr_map(handle, 8, &part, USER),
        ProcMgr_map(handle, ProcMgr_SLAVEVIRT, &part, ProcMgr_AddrType_EndValue),
        ProcMgr_unmap(handle, ProcMgr_SLAVEVIRT, NULL, USER),
        ProcMgr_getProcInfo(handle, NULL),
        ProcMgr_getSymbolAddress(handle, file, NULL, &word),
        ProcMgr_getSymbolAddress(handle, file, "main", NULL),
        ProcMgr_getSectionInfo(handle, file, NULL, &section),
        ProcMgr_getSectionInfo(handle, file, ".text", NULL),
        ProcMgr_getSectionData(handle, file, NULL, &word),
        ProcMgr_getSectionData(handle, file, &section, NULL),
    };
    for (size_t index = 0; index < sizeof results / sizeof *results; index++)
        expect(results[index], ProcMgr_E_INVALIDARG);
    expect(ProcMgr_getState(handle), ProcMgr_State_Loaded);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    image = argv[2];
    scratch_system(
        "cores:\n- name: HOST\n- &dsp {name: DSP, target: %s, program: '%s'}\n"
        "- {<<: *dsp, name: DSP2}\n- {<<: *dsp, name: DSP3}\n"
        "regions:\n- {size: 1M}\n- {size: 100K, cores: [HOST]}\n- {name: RAW, size: %d, heap: false}\n",
        argv[1], image, RAW_BYTES);
#define test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        test(a_life_passes_through_every_state), test(a_program_that_ends_is_still_stopped_and_unloaded),
        test(power_ends_with_the_last_detach),   test(boot_modes_leave_steps_to_others),
        test(sections_come_from_the_file),       test(a_translated_address_is_the_one_that_the_core_uses),
        test(mappings_are_counted_and_listed),   test(a_foreign_image_loads_and_reads_but_does_not_start),
        test(threads_boot_cores_at_once),        test(handles_are_counted_and_checked),
        test(bad_arguments_give_their_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
