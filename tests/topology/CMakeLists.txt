# Farms and pipelines whose cores die, on each target.
yoke_program(topology-host TARGET asan SOURCES host.c LIBRARIES PkgConfig::CMOCKA)
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(topology-core-${target} TARGET ${target} SOURCES core.c OUTPUT core-${target})
    add_test(NAME topology.deaths.${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/deaths.sh" "${PROJECT_BINARY_DIR}" ${target})
    set_tests_properties(topology.deaths.${target} PROPERTIES TIMEOUT 180)
endforeach()

yoke_program(topology-crowd TARGET native SOURCES crowd.c OUTPUT crowd)
set(system "cores:\n- {name: HOST, program: ./crowd}\n")
foreach(core RANGE 1 63)
    string(APPEND system "- {name: C${core}, program: ./crowd}\n")
endforeach()
file(CONFIGURE OUTPUT crowd.yaml CONTENT "${system}")
add_test(NAME topology.crowd COMMAND yoke-cli run -f "${CMAKE_CURRENT_BINARY_DIR}/crowd.yaml")
set_tests_properties(topology.crowd PROPERTIES TIMEOUT 60)
