# TI's IPC modules. The C cases use the behaviour harness, with SysLink on HOST and BIOS on the other two cores.
set(harness "${PROJECT_SOURCE_DIR}/tests/behaviour")
foreach(target IN LISTS YOKE_TARGETS ITEMS checked)
    set(common TARGET ${target} OPTIONS "-I${harness}"
               SOURCES modules.c messages.c objects.c rings.c frames.c "${harness}/harness/harness.c"
                       "${harness}/harness/fixtures.c")
    yoke_program(syslink-core-${target} API bios OUTPUT core-${target} ${common})
    set(host native)
    if(NOT target IN_LIST YOKE_FIRMWARE_TARGETS)
        yoke_program(syslink-host-${target} API syslink OUTPUT host-${target} ${common})
        set(host ${target})
    endif()
    string(REGEX REPLACE "asan|checked" native core ${target})
    set(cached false)
    set(options "")
    if(target STREQUAL "checked")
        set(cached true)
        set(options --check-caches --evict 1)
    endif()
    configure_file(modules.yaml modules-${target}.yaml @ONLY)
    add_test(NAME syslink.modules.${target}
             COMMAND yoke-cli run ${options} -f "${CMAKE_CURRENT_BINARY_DIR}/modules-${target}.yaml")
    set_tests_properties(syslink.modules.${target} PROPERTIES TIMEOUT 180)
endforeach()

yoke_program(syslink-visitor TARGET native API syslink SOURCES visitor.c OUTPUT visitor)
yoke_program(syslink-relay TARGET native API syslink SOURCES relay.c OUTPUT relay)
yoke_program(syslink-survivor TARGET native API syslink SOURCES survivor.c OUTPUT survivor)
yoke_program(syslink-utilities TARGET native API syslink SOURCES utilities.c OUTPUT utilities)
yoke_program(syslink-ipc3-host TARGET native API ipc3 SOURCES ipc3_host.c OUTPUT ipc3-host)
# These are built here for the linters; the script builds them as a user would.
yoke_program(syslink-server TARGET native API bios ipc3 SOURCES server.c EXCLUDE_FROM_ALL)
yoke_program(syslink-casualty TARGET native API bios SOURCES casualty.c EXCLUDE_FROM_ALL)
yoke_program(syslink-ring TARGET native API bios SOURCES ring.c EXCLUDE_FROM_ALL)
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    add_test(NAME syslink.programs.${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/programs.sh" ${target} "${CMAKE_CURRENT_BINARY_DIR}")
    set_tests_properties(syslink.programs.${target} PROPERTIES TIMEOUT 180
                         ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endforeach()
