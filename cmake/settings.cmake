# What all code in the tree is compiled with, and how sources are found.

# Assertions stay on in the default build.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
if(NOT is_top_level)
    add_compile_options($<$<CONFIG:>:-O2>) # the build type is the other project's to set
elseif(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
if(NOT YOKE_INSTALL)
    set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(YOKE_WARNINGS -Wall -Wextra -Wconversion)
if(YOKE_WERROR)
    list(APPEND YOKE_WARNINGS -Werror)
endif()
set(YOKE_INCLUDES "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
set(YOKE_SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)

# Gives a CMake target that runs on Linux the tree's settings. VARIANT is native or asan.
function(yoke_configure name variant)
    target_include_directories(${name} PRIVATE ${YOKE_INCLUDES})
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
    target_compile_options(${name} PRIVATE ${YOKE_WARNINGS} -pthread)
    target_link_options(${name} PUBLIC -pthread)
    # A board's shared memory is device memory, and the compiler would merge neighbouring accesses.
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)")
        target_compile_options(${name} PRIVATE -mstrict-align)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^arm")
        target_compile_options(${name} PRIVATE -mno-unaligned-access)
    endif()
    if(variant STREQUAL "asan")
        target_compile_options(${name} PRIVATE ${YOKE_SANITIZERS} -O1)
        target_link_options(${name} PUBLIC ${YOKE_SANITIZERS})
    endif()
endfunction()

# Keeps the C library's copying functions away from a board's shared memory. The target has to link libyoke.
function(yoke_copy_aligned name)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm)")
        target_compile_options(${name} PRIVATE "-include${PROJECT_SOURCE_DIR}/include/yoke/aligned.h")
    endif()
endfunction()

# The files that match the patterns, in subfolders too. A build notices new ones.
function(yoke_glob result)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# Adds each folder that matches the pattern and has a CMakeLists.txt.
function(yoke_add_folders pattern)
    file(GLOB lists CONFIGURE_DEPENDS "${pattern}/CMakeLists.txt")
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory("${folder}")
    endforeach()
endfunction()
