# The offload API with a core of each target, and `yoke embed` as users call it.
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(offload-core-${target} TARGET ${target} SOURCES core.c API offload-core OUTPUT core-${target})
    yoke_program(offload-host-${target} TARGET asan SOURCES host.c API offload LIBRARIES PkgConfig::CMOCKA)
    yoke_embed(offload-host-${target} core_program offload-core-${target})
    add_test(NAME offload.${target} COMMAND offload-host-${target} ${target} "${CMAKE_CURRENT_BINARY_DIR}/core-${target}")
    set_tests_properties(offload.${target} PROPERTIES TIMEOUT 120)
endforeach()

add_test(NAME offload.embed COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/embed.sh" "${PROJECT_BINARY_DIR}" native
         ${YOKE_FIRMWARE_TARGETS})
set_tests_properties(offload.embed PROPERTIES TIMEOUT 120)
