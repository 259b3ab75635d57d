# Cross compilation. CMake has one C compiler per build tree, so firmware is built by custom commands.
#
# Each src/port/TARGET/target.cmake describes one target, and its settings become YOKE_<TARGET>_<setting>.
#   YOKE_ALL_FIRMWARE_TARGETS  every target
#   YOKE_FIRMWARE_TARGETS      those whose compiler and C library are installed

# The compiler's search path for <...> if it can compile against its C library, else nothing.
function(yoke_probe_compiler result compiler)
    execute_process(COMMAND ${compiler} ${ARGN} -E -v -include stdio.h -x c /dev/null
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE log)
    set(folders "")
    if(status EQUAL 0)
        string(REGEX MATCHALL "\n /[^ \n]*include[^ \n]*" folders "${log}")
        list(TRANSFORM folders STRIP)
    endif()
    set(${result} "${folders}" PARENT_SCOPE)
endfunction()

function(yoke_load_target target)
    set(port "${PROJECT_SOURCE_DIR}/src/port/${target}")
    include("${port}/target.cmake")
    foreach(setting compiler packages compile_flags link_flags libraries clang_flags)
        set(YOKE_${target}_${setting} "${${setting}}" PARENT_SCOPE)
    endforeach()
    set(YOKE_ALL_FIRMWARE_TARGETS ${YOKE_ALL_FIRMWARE_TARGETS} ${target} PARENT_SCOPE)

    # Also without a compiler: `yoke cc` needs the specs to tell a missing compiler from a missing library.
    yoke_glob(scripts "${port}/*.ld" "${PROJECT_SOURCE_DIR}/src/port/bare/*.ld"
              "${PROJECT_SOURCE_DIR}/src/port/bare/*.specs")
    foreach(script IN LISTS scripts)
        configure_file("${script}" "${PROJECT_BINARY_DIR}/lib/yoke/${target}/" COPYONLY)
    endforeach()
    install(FILES ${scripts} DESTINATION lib/yoke/${target})
    set(YOKE_${target}_scripts "${scripts}" PARENT_SCOPE)

    if(NOT YOKE_FIRMWARE)
        return()
    endif()

    yoke_probe_compiler(includes ${compiler} ${compile_flags})
    if(NOT includes)
        list(JOIN packages " " packages)
        message(STATUS "No firmware library for ${target}: it needs the packages ${packages}")
        return()
    endif()
    set(YOKE_FIRMWARE_TARGETS ${YOKE_FIRMWARE_TARGETS} ${target} PARENT_SCOPE)
    set(YOKE_${target}_system_includes "${includes}" PARENT_SCOPE)
endfunction()

file(GLOB descriptions CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src/port" src/port/*/target.cmake)
foreach(description IN LISTS descriptions)
    cmake_path(GET description PARENT_PATH target)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/yoke/${target}")
    yoke_load_target(${target})
endforeach()

# Notes how clang-tidy is to read a firmware source.
function(yoke_record_firmware_command target source)
    # GCC's own headers do not suit clang, which brings its own.
    set(includes ${YOKE_${target}_system_includes})
    list(FILTER includes INCLUDE REGEX picolibc)
    list(TRANSFORM includes PREPEND -isystem)
    set(defines ${YOKE_${target}_compile_flags})
    list(FILTER defines INCLUDE REGEX "^-D")
    set(arguments clang ${YOKE_${target}_clang_flags} ${includes} ${defines} ${ARGN} -c "${source}")
    list(TRANSFORM arguments REPLACE "([\"\\])" "\\\\\\1")
    list(JOIN arguments "\", \"" arguments)
    set_property(GLOBAL APPEND PROPERTY YOKE_FIRMWARE_COMMANDS
        "{\"directory\": \"${PROJECT_BINARY_DIR}\", \"file\": \"${source}\", \"arguments\": [\"${arguments}\"]}")
endfunction()

function(yoke_write_firmware_commands)
    get_property(commands GLOBAL PROPERTY YOKE_FIRMWARE_COMMANDS)
    list(JOIN commands ",\n" commands)
    file(WRITE "${PROJECT_BINARY_DIR}/firmware_commands.json" "[\n${commands}\n]\n")
endfunction()

# Adds the commands that compile SOURCES for the CMake target `name`, and gives their objects.
function(yoke_cross_compile result name target)
    cmake_parse_arguments(PARSE_ARGV 3 the "" "" "SOURCES;OPTIONS;DEPENDS")
    list(TRANSFORM YOKE_INCLUDES PREPEND -I OUTPUT_VARIABLE includes)
    set(options -std=gnu11 -Os -g ${YOKE_WARNINGS} ${includes} ${the_OPTIONS})
    set(objects "")
    foreach(source IN LISTS the_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        # An archive knows its members by file name alone, so the name holds the whole path.
        file(RELATIVE_PATH relative "${PROJECT_SOURCE_DIR}" "${source}")
        string(MAKE_C_IDENTIFIER "${relative}" stem)
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.objects/${stem}.o")
        if(the_CORE)
            # yoke_program() links for a core, whose script knows a placed file by the name of its object.
            cmake_path(GET source FILENAME file)
            file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}.objects/${stem}")
            set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.objects/${stem}/${file}.o")
        endif()
        add_custom_command(OUTPUT "${object}"
            COMMAND ${YOKE_${target}_compiler} ${YOKE_${target}_compile_flags} ${options}
                    -MMD -MF "${object}.d" -c "${source}" -o "${object}"
            DEPENDS "${source}" ${the_DEPENDS} DEPFILE "${object}.d"
            COMMENT "Compiling ${relative} for ${name}" VERBATIM)
        list(APPEND objects "${object}")
        yoke_record_firmware_command(${target} "${source}" ${options})
    endforeach()
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}.objects")
    set(${result} ${objects} PARENT_SCOPE)
endfunction()
