# The packages offload, for hosts, and offload-core. An interface on top of one compiles its sources in, with
# its options, so that users link one library:
#
#   host  YOKE_OFFLOAD_SOURCES, YOKE_OFFLOAD_OPTIONS, YOKE_OFFLOAD_LINK_OPTIONS
#   core  YOKE_OFFLOAD_CORE_<target>_SOURCES, _OPTIONS (for users' code) and _LINK_OPTIONS
include(cmake/embed.cmake)
add_executable(Yoke::cli ALIAS yoke-cli)
configure_file(cmake/embed.cmake lib/cmake/Yoke/embed.cmake COPYONLY)
install(FILES cmake/embed.cmake DESTINATION lib/cmake/Yoke)
set_property(GLOBAL APPEND_STRING PROPERTY YOKE_IMPORTED_TARGETS "
if(NOT TARGET Yoke::cli)
    add_executable(Yoke::cli IMPORTED)
    set_target_properties(Yoke::cli PROPERTIES IMPORTED_LOCATION \"\${yoke_prefix}/bin/yoke\")
endif()

include(\"\${CMAKE_CURRENT_LIST_DIR}/embed.cmake\")
")

set(offload "${PROJECT_SOURCE_DIR}/src/offload")
yoke_glob(YOKE_OFFLOAD_SOURCES "${offload}/host/*.c")
list(APPEND YOKE_OFFLOAD_SOURCES "${offload}/bell.c")
foreach(part child driver_qemu_gdb driver_qemu_machine image image_ameba image_coff image_elf image_embedded problem
        spelling target)
    list(APPEND YOKE_OFFLOAD_SOURCES "${PROJECT_SOURCE_DIR}/src/host/${part}.c")
endforeach()
set(YOKE_OFFLOAD_OPTIONS "-include${offload}/host/names.h")
set(YOKE_OFFLOAD_LINK_OPTIONS -Wl,--push-state,--no-as-needed,-lelf,--pop-state)
foreach(target native asan)
    yoke_library(yoke-offload TARGET ${target} SOURCES ${YOKE_OFFLOAD_SOURCES} OPTIONS ${YOKE_OFFLOAD_OPTIONS})
    yoke_package(offload TARGET ${target} LINK_OPTIONS ${YOKE_OFFLOAD_LINK_OPTIONS})
endforeach()

foreach(script yoke_store.ld yoke_firmware_store.ld)
    configure_file("${offload}/core/${script}" lib/yoke/${script} COPYONLY)
    install(FILES "${offload}/core/${script}" DESTINATION lib/yoke)
endforeach()
foreach(target native ${YOKE_ALL_FIRMWARE_TARGETS})
    set(core YOKE_OFFLOAD_CORE_${target})
    set(${core}_SOURCES "${offload}/core/core.c" "${offload}/core/dma.c" "${offload}/core/store.c")
    set(${core}_OPTIONS -Wno-main)
    set(${core}_LINK_OPTIONS -Wl,--wrap=main,--undefined=__wrap_main)
    if(target STREQUAL "native")
        list(APPEND ${core}_SOURCES "${offload}/core/linux.c" "${offload}/core/linux_streams.c" "${offload}/bell.c")
        # The first keeps a large frame from leaping the stack's guard; lazy binding would need much stack.
        list(APPEND ${core}_OPTIONS -fstack-clash-protection)
        list(APPEND ${core}_LINK_OPTIONS -no-pie -Wl,-z,now,--wrap=fopen,--wrap=fopen64
             -T@/lib/yoke/yoke_store.ld)
    else()
        list(APPEND ${core}_SOURCES "${offload}/core/bare.c")
        # gcc would put a -T behind the target's script, which would then have placed every section.
        list(APPEND ${core}_LINK_OPTIONS -Xlinker --script=@/lib/yoke/yoke_firmware_store.ld)
    endif()
    yoke_library(yoke-offload-core TARGET ${target} SOURCES ${${core}_SOURCES})
    yoke_package(offload-core TARGET ${target} OPTIONS ${${core}_OPTIONS} LINK_OPTIONS ${${core}_LINK_OPTIONS})
endforeach()
