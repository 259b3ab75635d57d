# --api dpu: the debug and profiling unit of the MSC8251.
yoke_headers(include yoke-dpu)
file(GLOB common_sources CONFIGURE_DEPENDS *.c)
foreach(target native asan ${YOKE_ALL_FIRMWARE_TARGETS})
    set(sources ${common_sources})
    set(link_options "")
    if(NOT target IN_LIST YOKE_ALL_FIRMWARE_TARGETS)
        # Programs write addresses into 32-bit registers.
        list(APPEND link_options -no-pie)
        if(YOKE_HAS_WINDOWS)
            list(APPEND sources linux/window.c)
            list(APPEND link_options -Wl,--undefined=yoke_dpu_window)
        endif()
    endif()
    yoke_library(yoke-dpu TARGET ${target} SOURCES ${sources} OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-dpu)
    yoke_package(dpu TARGET ${target} LINK_OPTIONS ${link_options})
endforeach()
# The unit must not disturb the model that it reads.
target_compile_options(yoke-dpu-checked PRIVATE -fno-sanitize=thread)
