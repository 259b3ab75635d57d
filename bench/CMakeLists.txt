# The harness of `yoke bench`, with a row for each library that Yoke is compared with.
pkg_check_modules(PEERS IMPORTED_TARGET ck ucx libzmq)
find_package(iceoryx_binding_c QUIET)
if(NOT PEERS_FOUND OR NOT iceoryx_binding_c_FOUND)
    message(FATAL_ERROR "Install the packages libck-dev, libucx-dev, libzmq3-dev, libiceoryx-binding-c-dev and iceoryx.")
endif()

enable_language(CXX)
yoke_glob(peer_sources *.c *.cpp)
list(FILTER peer_sources EXCLUDE REGEX "/bench/(bios|launch|linking|keystone|trace|caches|rpmsg|offload|sweep)/[^/]*$")
yoke_program(bench-pipeline TARGET native OUTPUT pipeline SOURCES caches/pipeline.c)
yoke_program(bench-pipeline-checked TARGET checked OUTPUT pipeline-checked SOURCES caches/pipeline.c)
yoke_program(bench-kernels TARGET native OUTPUT kernels SOURCES ../tests/profile/kernels.c)
add_custom_command(OUTPUT kernels-instrumented
    COMMAND yoke-cli cc --instrument -O2 "${PROJECT_SOURCE_DIR}/tests/profile/kernels.c"
            -o kernels-instrumented
    DEPENDS yoke-cli yoke-checked ../tests/profile/kernels.c VERBATIM)
add_custom_target(bench-kernels-instrumented DEPENDS kernels-instrumented)
yoke_program(bench-bios TARGET native OUTPUT yoke-bench-bios API bios
             SOURCES bios/task.c syslink_streams_side.c ../src/bench/payload.c)
yoke_program(bench-brief-core TARGET native OUTPUT brief-core SOURCES launch/core.c)
yoke_program(bench-rpmsg-echo TARGET native OUTPUT rpmsg-echo SOURCES rpmsg/echo.c)
yoke_program(bench-offload-core TARGET native OUTPUT offload-core SOURCES offload/core.c API offload-core)
yoke_program(bench-median TARGET native OUTPUT median.spe SOURCES ../examples/cell/spu.c API spu
             OPTIONS -ffreestanding -fbuiltin)
yoke_program(bench TARGET native OUTPUT yoke-bench SOURCES ${peer_sources} ../examples/cell/filter.c
             API syslink spe
             OPTIONS "-DBENCH_BIOS_PROGRAM=\"${CMAKE_CURRENT_BINARY_DIR}/yoke-bench-bios\""
                     "-DBENCH_BRIEF_CORE=\"${CMAKE_CURRENT_BINARY_DIR}/brief-core\""
                     "-DBENCH_KERNELS=\"${CMAKE_CURRENT_BINARY_DIR}/kernels\""
                     "-DBENCH_PIPELINE=\"${CMAKE_CURRENT_BINARY_DIR}/pipeline\""
                     "-DBENCH_RPMSG_ECHO=\"${CMAKE_CURRENT_BINARY_DIR}/rpmsg-echo\""
                     "-DBENCH_OFFLOAD_CORE=\"${CMAKE_CURRENT_BINARY_DIR}/offload-core\""
             LIBRARIES yoke-harness PkgConfig::PEERS iceoryx_binding_c::iceoryx_binding_c)
add_dependencies(bench yoke-cli bench-rpmsg-echo yoke-check-caches bench-pipeline bench-pipeline-checked bench-bios)
add_dependencies(bench bench-brief-core bench-kernels bench-kernels-instrumented)
yoke_embed(bench bench_core bench-offload-core)
yoke_embed(bench median_program bench-median)
if(YOKE_HAS_WINDOWS)
    yoke_program(bench-keystone-hop TARGET native OUTPUT keystone-hop SOURCES keystone/hop.c API keystone)
    set_source_files_properties(keystone.c PROPERTIES COMPILE_DEFINITIONS
                                "BENCH_KEYSTONE_HOP=\"${CMAKE_CURRENT_BINARY_DIR}/keystone-hop\"")
    add_dependencies(bench bench-keystone-hop)
endif()

# For trace/run. LTTng-UST starts threads in whatever links it, so it stays out of the harness.
pkg_check_modules(LTTNG IMPORTED_TARGET lttng-ust)
if(NOT LTTNG_FOUND)
    message(FATAL_ERROR "Install the packages liblttng-ust-dev and lttng-tools.")
endif()
yoke_program(bench-records-yoke TARGET native OUTPUT records-yoke SOURCES trace/records.c)
yoke_program(bench-records-lttng TARGET native OUTPUT records-lttng SOURCES trace/records.c
             OPTIONS -DWITH_LTTNG "-I${CMAKE_CURRENT_SOURCE_DIR}/trace" LIBRARIES PkgConfig::LTTNG)
add_dependencies(bench bench-records-yoke bench-records-lttng)

add_subdirectory(sweep)
