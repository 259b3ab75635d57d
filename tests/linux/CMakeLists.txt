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

# Yoke as a board's firmware has it: compiled from source with its port and the files of `yoke layout`.
set(source "${PROJECT_SOURCE_DIR}/src")
set(table "${built}/layout/CORE_resource_table.c")
add_custom_command(OUTPUT "${table}"
    COMMAND yoke-cli layout -f "${here}/board.yaml" -o "${built}/layout" >"${built}/layout.txt"
    DEPENDS yoke-cli board.yaml)
set(board_sources ${freestanding_sources} "${source}/port/remoteproc/doorbell.c" "${source}/port/bare/console.c")
set(board_options -ffreestanding -DYOKE_PORT_REMOTEPROC "-I${built}/layout")
yoke_cross_compile(library linux-library rv32 SOURCES ${board_sources} OPTIONS ${board_options})
yoke_cross_compile(port linux-port rv32 SOURCES port.c "${table}" OPTIONS ${board_options} DEPENDS "${table}")
add_custom_target(linux-objects DEPENDS ${library} ${port})

function(add_board_firmware name)
    yoke_program(linux-${name} TARGET rv32 OUTPUT ${name}.elf OBJECTS ${library} ${port} OPTIONS -O2 ${ARGN})
    add_dependencies(linux-${name} linux-objects)
endfunction()

add_board_firmware(core SOURCES core.c)
yoke_program(linux-host TARGET native SOURCES host.c OUTPUT host)
set(common "$<TARGET_FILE:yoke-cli>" "${here}/guest/common.sh" "${here}/board.yaml")
set(programs "${built}/host" "${built}/core.elf" "${built}/plain.elf")
add_guest_test(board ${common} ${programs})
add_guest_test(attach ${common} ${programs})

add_custom_target(linux-measure)
add_dependencies(linux-measure yoke-cli linux-plain linux-core linux-host)
if(NOT YOKE_TESTS)
    return()
endif()

set(examples "${PROJECT_SOURCE_DIR}/examples")
add_board_firmware(filter SOURCES "${examples}/audio/filter.c" "${examples}/audio/stage.c" "${examples}/audio/arithmetic.c")
add_board_firmware(dsp SOURCES "${examples}/syslink/dsp.c" API bios)
add_guest_test(examples ${common} "${built}/filter.elf" "${built}/dsp.elf" "$<TARGET_FILE:audio-filter>"
               "$<TARGET_FILE:audio-meter>" "audio-host=$<TARGET_FILE:audio-host>"
               "syslink-host=$<TARGET_FILE:syslink-example-host>" in.wav=/usr/share/sounds/alsa/Front_Center.wav)

add_custom_target(linux-programs)
add_dependencies(linux-programs linux-measure linux-plain-host linux-filter linux-dsp
                 audio-host audio-filter audio-meter syslink-example-host)
