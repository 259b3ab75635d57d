add_test(NAME layout.link COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/link.sh" "${PROJECT_BINARY_DIR}" ${YOKE_FIRMWARE_TARGETS})
add_test(NAME layout.map COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/map.sh" "${PROJECT_BINARY_DIR}" ${YOKE_FIRMWARE_TARGETS})
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(layout-placed-${target} TARGET ${target} SOURCES link/placed.c link/filter.c
                 SYSTEM link/placed.yaml CORE DSP OUTPUT placed-${target})
endforeach()
