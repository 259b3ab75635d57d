# libFuzzer needs clang, so each target is compiled here together with the host sources that it reads with.
find_program(YOKE_CLANG clang REQUIRED)
set(flags -O1 -g -fsanitize=fuzzer ${YOKE_SANITIZERS})
list(TRANSFORM YOKE_INCLUDES PREPEND -I OUTPUT_VARIABLE includes)

function(fuzz_objects result)
    set(objects "")
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM stem)
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${stem}.o")
        add_custom_command(OUTPUT "${object}"
            COMMAND "${YOKE_CLANG}" -std=c11 -D_GNU_SOURCE ${YOKE_WARNINGS} ${flags} ${includes}
                    ${HOST_LIBRARIES_CFLAGS} -MD -MF "${object}.d" -c "${source}" -o "${object}"
            DEPENDS "${source}" DEPFILE "${object}.d" COMMENT "Compiling ${stem} for fuzzing" VERBATIM)
        list(APPEND objects "${object}")
    endforeach()
    set(${result} ${objects} PARENT_SCOPE)
endfunction()

set(host "${PROJECT_SOURCE_DIR}/src/host")
file(GLOB readers CONFIGURE_DEPENDS "${host}/image*.c" "${host}/system*.c")
foreach(part board cores expression memories place settings values)
    list(APPEND readers "${host}/map/${part}.c")
endforeach()
fuzz_objects(shared ${readers} "${host}/install.c" "${host}/layout.c" "${host}/problem.c"
             "${host}/spelling.c" "${host}/words.c")

set(programs "")
foreach(name image system)
    fuzz_objects(own ${name}_target.c)
    set(program "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    add_custom_command(OUTPUT "${program}"
        COMMAND "${YOKE_CLANG}" ${flags} ${own} ${shared} "$<TARGET_FILE:yoke-host>" "$<TARGET_FILE:yoke>"
                ${HOST_LIBRARIES_LDFLAGS} -o "${program}"
        DEPENDS ${own} ${shared} yoke-host yoke COMMENT "Linking the ${name} fuzzer" VERBATIM)
    list(APPEND programs "${program}")
    add_test(NAME fuzz.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" "${PROJECT_BINARY_DIR}" ${name})
endforeach()
add_custom_target(fuzzers ALL DEPENDS ${programs})
add_dependencies(fuzzers procmgr-write-sample)
