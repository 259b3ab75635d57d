# A whole chip: a Linux guest with the kernel's own remoteproc and rpmsg drivers, and rv32 firmware on its RAM.
if(NOT rv32 IN_LIST YOKE_FIRMWARE_TARGETS OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    return()
endif()
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(built "${CMAKE_CURRENT_BINARY_DIR}")

add_test(NAME linux.kernel COMMAND "${here}/kernel" "${built}/kernel")
set_tests_properties(linux.kernel PROPERTIES FIXTURES_SETUP kernel TIMEOUT 900 COST 100)

# add_guest_test(NAME FILE...) runs guest/NAME.sh in the guest, beside the files.
function(add_guest_test name)
    add_test(NAME linux.${name} COMMAND "${here}/run" "${built}/kernel/boot" "${here}/guest/${name}.sh" ${ARGN})
    set_tests_properties(linux.${name} PROPERTIES FIXTURES_REQUIRED kernel PROCESSORS 2)
endfunction()

yoke_program(linux-plain TARGET rv32 SOURCES plain.c OUTPUT plain.elf
             LIBRARIES -Wl,--wrap=yoke_bare_start,--defsym=__wrap_yoke_bare_start=plain_main)
yoke_program(linux-plain-host TARGET native SOURCES plain_host.c OUTPUT plain-host)
add_guest_test(plain "${built}/plain.elf" "${built}/plain-host")
