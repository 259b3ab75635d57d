# --api ameba: what a program for the DSP of Realtek's AmebaLite takes from its SDK.
yoke_headers(include yoke-ameba)
yoke_glob(sources *.c)
foreach(target native asan ${YOKE_ALL_FIRMWARE_TARGETS})
    yoke_task_scheduler(${target} scheduler link_options)
    if(target IN_LIST YOKE_ALL_FIRMWARE_TARGETS)
        # This library has a main(), and comes before the start-up code that asks for one.
        list(APPEND link_options -Wl,--undefined=main)
    else()
        # Programs cast addresses to u32.
        list(APPEND link_options -no-pie)
    endif()
    yoke_library(yoke-ameba TARGET ${target} SOURCES ${sources} ${scheduler}
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-ameba)
    yoke_package(ameba TARGET ${target} LINK_OPTIONS ${link_options})
endforeach()
