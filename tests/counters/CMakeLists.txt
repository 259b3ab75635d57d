# The counters, and --api dpu.
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    foreach(name native dpu troubles)
        add_test(NAME counters.${name}.${target} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" ${target})
        set_tests_properties(counters.${name}.${target} PROPERTIES TIMEOUT 240
                             ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
    endforeach()
endforeach()

foreach(target native asan)
    yoke_program(counters-measured-${target} TARGET ${target} SOURCES measured.c)
    yoke_program(counters-scripted-${target} TARGET ${target} SOURCES dpu_scripted.c API dpu)
    foreach(name measured scripted)
        add_test(NAME counters.${name}.${target} COMMAND counters-${name}-${target})
        set_tests_properties(counters.${name}.${target} PROPERTIES TIMEOUT 120 SKIP_RETURN_CODE 77)
    endforeach()
endforeach()

# The scripts build these with the model. Here they only tell the linter how to read them.
foreach(program modelled tasks dpu dpu_troubles)
    yoke_program(counters-${program} TARGET native SOURCES ${program}.c API dpu bios EXCLUDE_FROM_ALL)
endforeach()
