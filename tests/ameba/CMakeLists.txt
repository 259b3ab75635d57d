# --api ameba on every target.
function(add_script_test name target)
    add_test(NAME ameba.${name}.${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" ${target} "${CMAKE_CURRENT_BINARY_DIR}")
    set_tests_properties(ameba.${name}.${target} PROPERTIES TIMEOUT 240
                         ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endfunction()

foreach(target IN LISTS YOKE_TARGETS)
    foreach(program kernel endings idma channels caches)
        yoke_program(ameba-${program}-${target} TARGET ${target} SOURCES ${program}.c API ameba
                     OUTPUT ${target}/${program})
    endforeach()
    add_script_test(kernel ${target})
    add_script_test(idma ${target})
endforeach()

foreach(target native ${YOKE_FIRMWARE_TARGETS})
    add_script_test(board ${target})
endforeach()
add_script_test(checker native)

# The scripts build these with a board. Here they only tell the linter how to read them.
yoke_program(ameba-heaps TARGET native SOURCES heaps.c API ameba EXCLUDE_FROM_ALL)
yoke_program(ameba-ordinary TARGET native SOURCES ordinary.c API ameba EXCLUDE_FROM_ALL)
