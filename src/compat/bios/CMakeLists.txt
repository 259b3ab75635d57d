# --api bios: the SYS/BIOS and XDC surface, and the core side of TI's IPC.
include(../ti/sources.cmake)
yoke_headers(include yoke-bios)
yoke_glob(sources *.c)
list(APPEND sources ${ti_ipc_sources} ${ti_common_sources} ${ti_bios_sources})
foreach(target native asan ${YOKE_ALL_FIRMWARE_TARGETS})
    yoke_library(yoke-bios TARGET ${target} SOURCES ${sources}
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-bios ${ti_include} -DSYSLINK_BUILD_RTOS)
    # Programs cast the addresses of their variables to UInt32, and the host reads them with ProcMgr.
    set(addressing "")
    if(NOT target IN_LIST YOKE_ALL_FIRMWARE_TARGETS)
        set(addressing -no-pie)
    endif()
    yoke_package(bios TARGET ${target} HEADERS yoke-ti DEFINES SYSLINK_BUILD_RTOS LINK_OPTIONS ${addressing})
endforeach()
