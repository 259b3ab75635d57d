# docs/testing.md explains these three.

# The compiler's calls before each access go to kills/stores.c, so nothing is linked with this option.
add_library(yoke-hooked STATIC ${portable_sources} ${linux_sources})
yoke_configure(yoke-hooked native)
target_compile_options(yoke-hooked PRIVATE -fsanitize=thread $<$<C_COMPILER_ID:GNU>:-Wno-tsan>)

yoke_glob(sources kills/*.c)
add_executable(faults-kills ${sources} audit.c check.c)
yoke_configure(faults-kills native)
set_target_properties(faults-kills PROPERTIES OUTPUT_NAME kills)
target_link_libraries(faults-kills PRIVATE yoke-hooked jansson -Wl,--wrap=yoke_port_sleep)
# Each test has a system file of its own, so that they can run at once.
configure_file(kills/yoke.yaml singles.yaml COPYONLY)
configure_file(kills/yoke.yaml pairs.yaml COPYONLY)
add_test(NAME faults.kills.singles COMMAND yoke-cli run -f singles.yaml -- singles)
add_test(NAME faults.kills.pairs COMMAND yoke-cli run -f pairs.yaml -- pairs 40 1)

yoke_glob(sources scribble/*.c)
add_executable(faults-scribble ${sources} audit.c check.c)
yoke_configure(faults-scribble asan)
set_target_properties(faults-scribble PROPERTIES OUTPUT_NAME scribble)
target_link_libraries(faults-scribble PRIVATE yoke-host-asan -Wl,--wrap=yoke_port_now,--wrap=yoke_port_sleep)
add_test(NAME faults.scribble COMMAND faults-scribble "${CMAKE_CURRENT_SOURCE_DIR}/scribble/yoke.yaml" 61)

yoke_program(faults-soak TARGET native SOURCES soak/host.c audit.c check.c LIBRARIES jansson OUTPUT soak-host)
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(faults-worker-${target} TARGET ${target} API bios SOURCES soak/worker.c check.c
                 OUTPUT worker-${target})
    add_dependencies(faults-soak faults-worker-${target})
    configure_file(soak/yoke.yaml soak-${target}.yaml @ONLY)
    set(deaths 20)
    if(target STREQUAL "native")
        set(deaths 500)
    endif()
    add_test(NAME faults.soak.${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/soak/run" "${PROJECT_BINARY_DIR}" ${target} ${deaths} 1)
endforeach()
