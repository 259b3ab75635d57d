# harness/harness.h explains these tests. Each source here or in linux/ is a module.

# A configuration gives the targets of HOST, ONE and TWO, and whether region 0 is cached.
set(configuration_native native native native false)
set(configuration_asan asan asan asan false)
set(configuration_cached asan asan native true)
set(configuration_checked checked checked checked true)
set(configuration_checked-mixed checked rv32 checked true)
set(configuration_checked-plain native native checked true)
set(configuration_rv32 native rv32 rv32 false)
set(configuration_m33 native m33 m33 false)
set(configuration_mixed native rv32 m33 false)

yoke_glob(harness_sources harness/*.c)

function(add_behaviour_test module configuration memory_file)
    set(settings ${configuration_${configuration}})
    list(POP_BACK settings cached)
    set(cores HOST ONE TWO)
    set(system "cores:\n")
    foreach(core target IN ZIP_LISTS cores settings)
        if(NOT TARGET behaviour-${module}-${target})
            return()
        endif()
        get_target_property(program behaviour-${module}-${target} YOKE_FILE)
        cmake_path(GET program FILENAME program)
        string(REGEX REPLACE "asan|checked" native target ${target})
        string(APPEND system "  - {name: ${core}, target: ${target}, program: ./${program}}\n")
    endforeach()
    file(READ "${memory_file}" memory)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/${module}-${configuration}.yaml")
    file(CONFIGURE OUTPUT "${file}" CONTENT "${system}${memory}" @ONLY)

    if(configuration MATCHES "^checked")
        set(options --check-caches --evict 1)
    endif()
    add_test(NAME behaviour.${module}.${configuration} COMMAND yoke-cli run ${options} -f "${file}")
    set_tests_properties(behaviour.${module}.${configuration} PROPERTIES TIMEOUT 180 LABELS behaviour)
endfunction()

# add_behaviour_module(SOURCE TARGET...) builds a module, and runs it in each configuration of those targets.
function(add_behaviour_module source)
    cmake_path(GET source STEM module)
    file(STRINGS "${source}" interfaces REGEX "^/\\* API: .* \\*/$")
    string(REGEX MATCHALL "[a-z][a-z0-9]*" interfaces "${interfaces}")
    foreach(target IN LISTS ARGN)
        yoke_program(behaviour-${module}-${target} TARGET ${target} API ${interfaces}
                     SOURCES "${source}" ${harness_sources}
                     OPTIONS "-I${CMAKE_CURRENT_SOURCE_DIR}" "-DYOKE_PROGRAM=\"${PROJECT_BINARY_DIR}/bin/yoke\"")
    endforeach()

    cmake_path(REPLACE_EXTENSION source yaml OUTPUT_VARIABLE memory_file)
    if(NOT EXISTS "${memory_file}")
        set(memory_file "${CMAKE_CURRENT_SOURCE_DIR}/harness/memory.yaml")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${memory_file}")
    foreach(configuration native asan cached checked rv32 m33 mixed)
        add_behaviour_test(${module} ${configuration} "${memory_file}")
    endforeach()
    if(module MATCHES "^(basics|events|heaps|frames|upkeep)$")
        add_behaviour_test(${module} checked-plain "${memory_file}")
        add_behaviour_test(${module} checked-mixed "${memory_file}")
    endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    add_behaviour_module("${source}" ${YOKE_TARGETS} checked)
endforeach()

enable_language(CXX)
file(GLOB sources CONFIGURE_DEPENDS linux/*.c linux/*.cpp)
foreach(source IN LISTS sources)
    add_behaviour_module("${source}" native asan checked)
endforeach()

# About one run in thirty, the checker reports a missing write-back here that we believe to be false. docs/caches.md
# lists this among its limits. Run it with: yoke run --check-caches --evict 1 -f threads-checked.yaml
set_tests_properties(behaviour.threads.checked PROPERTIES DISABLED ON)
