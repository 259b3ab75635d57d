# `yoke trace`, `yoke top` and `yoke run --gdb`, with a core of each target.
function(add_script_test name script)
    add_test(NAME trace.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" "${PROJECT_BINARY_DIR}" ${ARGN})
    set_tests_properties(trace.${name} PROPERTIES TIMEOUT 60)
endfunction()

foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(trace-subject-${target} TARGET ${target} SOURCES subject.c OUTPUT subject-${target} OPTIONS -g)
    add_script_test(timeline.${target} timeline.sh ${target})
    add_script_test(top.${target} top.sh ${target})
    add_script_test(gdb.${target} gdb.sh ${target})
endforeach()
yoke_program(trace-writers TARGET native SOURCES writers.c OUTPUT writers)
yoke_program(trace-tasks TARGET native SOURCES tasks.c OUTPUT tasks API bios)
yoke_program(trace-offloader TARGET native SOURCES offloader.c OUTPUT offloader API offload)
add_script_test(command command.sh native)

yoke_program(trace-clock TARGET asan SOURCES clock_test.c LIBRARIES yoke-host-asan PkgConfig::CMOCKA)
add_test(NAME trace.clock COMMAND trace-clock)
