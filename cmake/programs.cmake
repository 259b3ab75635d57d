# Libraries and programs for any target: native, asan (native under ASan and UBSan), or a firmware target.
# Each native library also has a form for the target checked, which is native with --instrument.
# Both functions do nothing for a target that this build lacks; `if(TARGET name)` tells.

set(YOKE_TARGETS native ${YOKE_FIRMWARE_TARGETS})
if(YOKE_TESTS)
    list(APPEND YOKE_TARGETS asan)
endif()

# The CMake target of a library: NAME if native, else NAME-TARGET.
function(yoke_library_target result name target)
    if(target STREQUAL "native")
        set(${result} ${name} PARENT_SCOPE)
    else()
        set(${result} ${name}-${target} PARENT_SCOPE)
    endif()
endfunction()

# yoke_library(NAME TARGET target SOURCES file... [OPTIONS compiler-flag...])
#
# Builds and installs lib/libNAME.a, or for firmware lib/yoke/TARGET/libNAME.a. The asan form is not installed.
function(yoke_library name)
    cmake_parse_arguments(PARSE_ARGV 1 the "" "TARGET" "SOURCES;OPTIONS")
    if(NOT the_TARGET IN_LIST YOKE_TARGETS AND NOT the_TARGET STREQUAL "checked")
        return()
    endif()
    yoke_library_target(library ${name} ${the_TARGET})

    if(the_TARGET IN_LIST YOKE_FIRMWARE_TARGETS)
        set(archive "${PROJECT_BINARY_DIR}/lib/yoke/${the_TARGET}/lib${name}.a")
        yoke_cross_compile(objects ${library} ${the_TARGET}
                           SOURCES ${the_SOURCES} OPTIONS -ffreestanding ${the_OPTIONS})
        add_custom_command(OUTPUT "${archive}"
            COMMAND "${CMAKE_COMMAND}" -E rm -f "${archive}"
            COMMAND ${YOKE_${the_TARGET}_compiler}-ar rcs "${archive}" ${objects}
            DEPENDS ${objects} COMMENT "Archiving ${library}" VERBATIM)
        add_custom_target(${library} ALL DEPENDS "${archive}")
        set_target_properties(${library} PROPERTIES YOKE_FILE "${archive}")
        install(FILES "${archive}" DESTINATION lib/yoke/${the_TARGET})
        return()
    endif()

    add_library(${library} STATIC ${the_SOURCES})
    yoke_configure(${library} ${the_TARGET})
    # Users may link it into a shared object; calls and thread-local variables still cost no indirection.
    set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${library} PRIVATE -ftls-model=initial-exec -fno-semantic-interposition ${the_OPTIONS})
    target_include_directories(${library} INTERFACE "${PROJECT_SOURCE_DIR}/include")
    if(the_TARGET STREQUAL "native")
        set_target_properties(${library} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
        install(TARGETS ${library} DESTINATION lib)
        yoke_library(${name} TARGET checked SOURCES ${the_SOURCES} OPTIONS ${the_OPTIONS})
    elseif(the_TARGET STREQUAL "checked")
        yoke_configure_checked(${library})
        set_target_properties(${library} PROPERTIES OUTPUT_NAME ${name}
                              ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/yoke/checked")
        install(TARGETS ${library} DESTINATION lib/yoke/checked)
    endif()
endfunction()

# yoke_program(NAME TARGET target SOURCES file... [API name...] [OPTIONS compiler-flag...]
#              [LIBRARIES library-or-linker-flag...] [OUTPUT file] [SYSTEM file CORE name] [EXCLUDE_FROM_ALL])
#
# Builds a program that links libyoke and may include from src/. NAME is its CMake target, whose property
# YOKE_FILE holds the program's path: OUTPUT, relative to the current binary folder; by default NAME or NAME.elf.
# Firmware also takes OBJECTS from yoke_cross_compile(), which replace the library's.
# With SYSTEM and CORE it gets what `yoke cc --core` makes of that core's memories and `bios:` key.
function(yoke_program name)
    cmake_parse_arguments(PARSE_ARGV 1 the "EXCLUDE_FROM_ALL" "TARGET;OUTPUT;SYSTEM;CORE" "SOURCES;API;OPTIONS;LIBRARIES;OBJECTS")
    if(NOT the_TARGET IN_LIST YOKE_TARGETS AND NOT the_TARGET STREQUAL "checked")
        return()
    endif()
    set(definitions "")
    set(core_options "")
    if(NOT the_OUTPUT)
        set(the_OUTPUT ${name})
        if(the_TARGET IN_LIST YOKE_FIRMWARE_TARGETS)
            string(APPEND the_OUTPUT .elf)
        endif()
    endif()
    cmake_path(ABSOLUTE_PATH the_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    cmake_path(GET the_OUTPUT PARENT_PATH folder)
    cmake_path(GET the_OUTPUT FILENAME file)
    file(MAKE_DIRECTORY "${folder}")
    yoke_package_usage(${the_TARGET} options link_options libraries ${the_API} yoke)
    list(APPEND options ${the_OPTIONS})
    if(the_CORE)
        cmake_path(ABSOLUTE_PATH the_SYSTEM)
        set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}.generated")
        set(definitions "${generated}/core.c")
        set(core_options "@${generated}/link.options")
        set(machine native)
        if(the_TARGET IN_LIST YOKE_FIRMWARE_TARGETS)
            set(machine ${the_TARGET})
        endif()
        yoke_glob(boards "${PROJECT_SOURCE_DIR}/boards/*.yaml")
        # Which other files there are depends on the system file, so this one stands for them all.
        add_custom_command(OUTPUT "${definitions}"
            COMMAND yoke-cli cc -f "${the_SYSTEM}" --core ${the_CORE} --target ${machine} --generated "${generated}"
            COMMAND "${CMAKE_COMMAND}" -E touch "${definitions}"
            DEPENDS yoke-cli "${the_SYSTEM}" ${boards} COMMENT "Configuring ${name}" VERBATIM)
        list(APPEND the_SOURCES "${definitions}")
        list(PREPEND options "-I${generated}")
    endif()

    if(the_TARGET IN_LIST YOKE_FIRMWARE_TARGETS)
        yoke_cross_compile(objects ${name} ${the_TARGET} SOURCES ${the_SOURCES} OPTIONS ${options}
                           DEPENDS ${definitions})
        list(APPEND objects ${the_OBJECTS})
        set(archives "")
        foreach(library IN LISTS libraries)
            list(APPEND archives "$<TARGET_PROPERTY:${library},YOKE_FILE>")
        endforeach()
        add_custom_command(OUTPUT "${the_OUTPUT}"
            COMMAND ${YOKE_${the_TARGET}_compiler} ${YOKE_${the_TARGET}_compile_flags} ${core_options}
                    "-L${PROJECT_BINARY_DIR}/lib/yoke/${the_TARGET}" ${YOKE_${the_TARGET}_link_flags}
                    ${link_options} ${objects} ${the_LIBRARIES} ${archives} ${YOKE_${the_TARGET}_libraries}
                    -o "${the_OUTPUT}"
            DEPENDS ${objects} ${libraries} ${archives} ${YOKE_${the_TARGET}_scripts}
            COMMENT "Linking ${name}" VERBATIM)
        add_custom_target(${name} ALL DEPENDS "${the_OUTPUT}")
    else()
        add_executable(${name} ${the_SOURCES})
        yoke_configure(${name} ${the_TARGET})
        if(the_TARGET STREQUAL "checked")
            list(APPEND options ${YOKE_HOOKS} "-include${PROJECT_SOURCE_DIR}/include/yoke/instrument.h")
        endif()
        target_compile_options(${name} PRIVATE ${options})
        target_link_options(${name} PRIVATE ${core_options})
        if(the_CORE)
            list(REMOVE_ITEM the_SOURCES "${definitions}")
            set_property(SOURCE ${the_SOURCES} APPEND PROPERTY OBJECT_DEPENDS "${definitions}")
        endif()
        target_link_libraries(${name} PRIVATE ${the_LIBRARIES} ${libraries} ${link_options})
        # A program looks for `yoke` in the bin/ beside each folder of its run path.
        set_target_properties(${name} PROPERTIES OUTPUT_NAME "${file}" RUNTIME_OUTPUT_DIRECTORY "${folder}"
                              BUILD_RPATH "${PROJECT_BINARY_DIR}/lib")
    endif()
    set_target_properties(${name} PROPERTIES YOKE_FILE "${the_OUTPUT}" EXCLUDE_FROM_ALL ${the_EXCLUDE_FROM_ALL})
endfunction()
