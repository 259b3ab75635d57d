# What ../build compiles for an Arm host: the library, the commands, the TI interfaces and the behaviour tests.
cmake_minimum_required(VERSION 3.20)
project(YokeOnArm C)

set(YOKE_INSTALL ON CACHE BOOL "")
set(YOKE_FIRMWARE OFF CACHE BOOL "")
set(YOKE_WERROR ON CACHE BOOL "")
set(CMAKE_SKIP_RPATH ON) # or a program would look for a `yoke` that only the emulator can run
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
add_subdirectory("${root}" yoke)

set(behaviour "${root}/tests/behaviour")
file(GLOB harness_sources "${behaviour}/harness/*.c")
add_library(harness OBJECT ${harness_sources})
target_include_directories(harness PUBLIC "${behaviour}" "${root}/src")
target_compile_definitions(harness PUBLIC _GNU_SOURCE UNDER_QEMU_USER "YOKE_PROGRAM=\"${YOKE_WRAPPER}\"")
target_link_libraries(harness PUBLIC yoke)

add_custom_target(tested DEPENDS yoke-cli yoke-shared yoke-syslink yoke-ipc3 yoke-bios)
file(GLOB sources CONFIGURE_DEPENDS "${behaviour}/*.c" "${behaviour}/linux/*.c")
foreach(source IN LISTS sources)
    cmake_path(GET source STEM module)
    add_executable(behaviour-${module} "${source}")
    target_link_libraries(behaviour-${module} PRIVATE harness)
    add_dependencies(tested behaviour-${module})
endforeach()
