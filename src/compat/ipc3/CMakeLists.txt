# --api ipc3: TI's IPC 3. Alone it is the Linux side. Together with --api bios it is the core side, whose code
# is all in that library, so the firmware libraries here are empty.
include(../ti/sources.cmake)
yoke_headers(include yoke-ipc3)
yoke_glob(sources *.c)
foreach(target native asan)
    yoke_library(yoke-ipc3 TARGET ${target} SOURCES ${sources} ${ti_ipc_sources} ../bios/iheap.c
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-ipc3 ${ti_include} -DYOKE_IPC3)
endforeach()
yoke_copy_aligned(yoke-ipc3)
foreach(target IN LISTS YOKE_ALL_FIRMWARE_TARGETS)
    yoke_library(yoke-ipc3 TARGET ${target})
endforeach()
foreach(target native asan ${YOKE_ALL_FIRMWARE_TARGETS})
    yoke_package(ipc3 TARGET ${target} HEADERS yoke-ti DEFINES YOKE_IPC3)
endforeach()
