# --api spe and spu, and the Cell SDK's commands.
yoke_program(cell-host TARGET asan OUTPUT host SOURCES host.c API spe LIBRARIES PkgConfig::CMOCKA)
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(cell-spu-${target} TARGET ${target} OUTPUT ${target}.spe SOURCES spu.c intrinsics.c API spu
                 OPTIONS -ffreestanding)
    add_test(NAME cell.calls.${target} COMMAND cell-host "${CMAKE_CURRENT_BINARY_DIR}/${target}.spe")
    add_test(NAME cell.tools.${target} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tools.sh" "${PROJECT_BINARY_DIR}" ${target})
    set_tests_properties(cell.calls.${target} cell.tools.${target} PROPERTIES TIMEOUT 240)
endforeach()

add_test(NAME cell.installed COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed.sh" "${PROJECT_BINARY_DIR}"
         ${YOKE_FIRMWARE_TARGETS})
set_tests_properties(cell.installed PROPERTIES TIMEOUT 240)
