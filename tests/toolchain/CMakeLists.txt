# What a user does before running anything: install, compile, check.
foreach(name cc check debian fetch freestanding help install new readme shared)
    add_test(NAME toolchain.${name}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${PROJECT_BINARY_DIR}" ${YOKE_FIRMWARE_TARGETS})
endforeach()
set_tests_properties(toolchain.freestanding PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(toolchain.fetch PROPERTIES PROCESSORS 2)
# Both write the build's install_manifest.txt.
set_tests_properties(toolchain.debian toolchain.install PROPERTIES RESOURCE_LOCK install)
