# What a user does before running anything: install, compile, check.
foreach(name cc check install)
    add_test(NAME toolchain.${name}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${PROJECT_BINARY_DIR}" ${YOKE_FIRMWARE_TARGETS})
endforeach()
