# --api bios: the SYS/BIOS and XDC surface, and the core side of TI's IPC.
yoke_headers(include yoke-bios)
yoke_glob(sources *.c)
foreach(target native asan ${YOKE_ALL_FIRMWARE_TARGETS})
    yoke_library(yoke-bios TARGET ${target} SOURCES ${sources}
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-bios -DSYSLINK_BUILD_RTOS)
    yoke_package(bios TARGET ${target} DEFINES SYSLINK_BUILD_RTOS)
endforeach()
