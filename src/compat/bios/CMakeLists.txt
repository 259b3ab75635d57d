# --api bios: the SYS/BIOS and XDC surface, and the core side of TI's IPC.
include(../ti/sources.cmake)
yoke_headers(include yoke-bios)
yoke_glob(sources *.c)
list(APPEND sources ${ti_ipc_sources} ${ti_common_sources} ${ti_bios_sources})
foreach(target native asan ${YOKE_ALL_FIRMWARE_TARGETS})
    yoke_task_scheduler(${target} scheduler link_options)
    if(NOT target IN_LIST YOKE_ALL_FIRMWARE_TARGETS)
        # Programs cast the addresses of their variables to UInt32, and the host reads them with ProcMgr.
        list(APPEND link_options -no-pie)
    endif()
    yoke_library(yoke-bios TARGET ${target} SOURCES ${sources} ${scheduler}
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-bios ${ti_include} -DSYSLINK_BUILD_RTOS)
    # TI's compilers merge variables that several files define, and assume nothing from a pointer's type.
    yoke_package(bios TARGET ${target} HEADERS yoke-ti DEFINES SYSLINK_BUILD_RTOS
                 OPTIONS -fcommon -fno-strict-aliasing LINK_OPTIONS ${link_options})
endforeach()
yoke_copy_aligned(yoke-bios)
