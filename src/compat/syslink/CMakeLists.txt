# --api syslink: the Linux side of TI's SysLink.
include(../ti/sources.cmake)
yoke_headers(include yoke-syslink)
yoke_glob(sources *.c)
foreach(target native asan)
    yoke_library(yoke-syslink TARGET ${target}
                 SOURCES ${sources} ${ti_ipc_sources} ${ti_common_sources} ../bios/iheap.c
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-syslink ${ti_include} -DSYSLINK_BUILDOS_LINUX)
    yoke_package(syslink TARGET ${target} HEADERS yoke-ti DEFINES SYSLINK_BUILDOS_LINUX)
endforeach()
yoke_copy_aligned(yoke-syslink)
