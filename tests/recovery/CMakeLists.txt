# What the other cores and the user see when a core of each target fails.
yoke_program(recovery-host TARGET asan SOURCES host.c peers.c mishaps.c LIBRARIES PkgConfig::CMOCKA)
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(recovery-subject-${target} TARGET ${target} SOURCES subject.c OUTPUT subject-${target})
    foreach(name survivors reports watchdog)
        add_test(NAME recovery.${name}.${target}
                 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${PROJECT_BINARY_DIR}" ${target})
        set_tests_properties(recovery.${name}.${target} PROPERTIES TIMEOUT 120)
    endforeach()
endforeach()
