# The firmware targets: their run time, the driver's access to memory, the port self-test, and the code size.
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(built "${CMAKE_CURRENT_BINARY_DIR}")

function(add_script_test name script)
    add_test(NAME port.${name} COMMAND "${here}/${script}" ${ARGN})
    set_tests_properties(port.${name} PROPERTIES TIMEOUT 240 SKIP_RETURN_CODE 77
                         ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endfunction()

yoke_program(port-selftest TARGET native SOURCES selftest/host.c)
yoke_program(port-memory TARGET native SOURCES memory_host.c)

set(wrapped attach detach map now ring ticket lock unlock sleep serve)
list(TRANSFORM wrapped PREPEND -Wl,--wrap=yoke_port_)

foreach(target IN LISTS YOKE_FIRMWARE_TARGETS)
    yoke_program(port-runtime-${target} TARGET ${target} SOURCES runtime.c)
    add_script_test(runtime.${target} runtime.sh ${target} "${built}" ${YOKE_${target}_compiler})

    yoke_program(port-memory-${target} TARGET ${target} SOURCES memory_core.c)
    add_script_test(memory.${target} memory.sh ${target} "${built}")

    yoke_program(port-relay-${target} TARGET ${target} SOURCES relay.c)

    yoke_program(port-good-${target} TARGET ${target} SOURCES selftest/core.c)
    yoke_program(port-fenceless-${target} TARGET ${target} SOURCES selftest/core.c OPTIONS "-Dyoke_port_fence()=")
    add_script_test(selftest.${target} selftest.sh ${target} "${built}" good)
    add_script_test(selftest.fenceless.${target} selftest.sh ${target} "${built}" fenceless)
    # A race needs two processors at once.
    set_tests_properties(port.selftest.${target} port.selftest.fenceless.${target} PROPERTIES PROCESSORS 2)

    add_script_test(noncoherent.${target} noncoherent.sh "${PROJECT_SOURCE_DIR}" ${YOKE_${target}_compiler}
                    ${YOKE_${target}_compile_flags} ${YOKE_WARNINGS})
endforeach()

if(YOKE_FIRMWARE_TARGETS)
    add_script_test(relay relay.sh "${built}" ${YOKE_FIRMWARE_TARGETS})
endif()

# These try the self-test rather than a port, so one target serves.
if(YOKE_FIRMWARE_TARGETS)
    list(GET YOKE_FIRMWARE_TARGETS -1 target)
    yoke_program(port-broken-${target} TARGET ${target} SOURCES selftest/core.c defect.c broken_port.c
                 LIBRARIES -Wl,--wrap=main ${wrapped})
    yoke_program(port-cached-${target} TARGET ${target} SOURCES selftest/core.c defect.c cached_port.c
                 OPTIONS -UYOKE_PORT_COHERENT LIBRARIES -Wl,--wrap=main -Wl,--wrap=yoke_port_map)
    add_script_test(selftest.broken selftest.sh ${target} "${built}" broken)
    add_script_test(selftest.cached selftest.sh ${target} "${built}" cached)
endif()

if(m33 IN_LIST YOKE_FIRMWARE_TARGETS)
    yoke_program(port-size TARGET m33 SOURCES size.c
                 LIBRARIES -Wl,--wrap=yoke_trace_record "-Wl,-Map=${built}/port-size.map")
    add_custom_target(size COMMAND "${here}/size.sh" "${built}/port-size.map" DEPENDS port-size VERBATIM)
    add_script_test(size size.sh "${built}/port-size.map")
endif()
