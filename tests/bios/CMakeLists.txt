# SYS/BIOS and XDC, and the scheduler under them, on every target.
function(add_script_test name script)
    add_test(NAME bios.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(bios.${name} PROPERTIES TIMEOUT 240
                         ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endfunction()

yoke_program(bios-host TARGET native SOURCES preemption_host.c)

foreach(target IN LISTS YOKE_TARGETS)
    foreach(program kernel runtime preemption sharing objects)
        yoke_program(bios-${program}-${target} TARGET ${target} SOURCES ${program}.c API bios
                     OUTPUT ${target}/${program})
    endforeach()
    yoke_program(bios-configured-${target} TARGET ${target} SOURCES configured.c API bios
                 SYSTEM configured.yaml CORE CORE0 OUTPUT ${target}/configured)
    foreach(name kernel runtime preemption sharing objects configured)
        add_script_test(${name}.${target} ${name}.sh ${target} "${CMAKE_CURRENT_BINARY_DIR}")
    endforeach()
endforeach()

yoke_program(bios-storm-host TARGET native SOURCES storm_host.c)
foreach(target IN LISTS YOKE_FIRMWARE_TARGETS)
    yoke_program(bios-storm-${target} TARGET ${target} SOURCES storm.c API bios OUTPUT ${target}/storm)
    add_script_test(storm.${target} storm.sh ${target} "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()

add_script_test(cc cc.sh native ${YOKE_FIRMWARE_TARGETS})
