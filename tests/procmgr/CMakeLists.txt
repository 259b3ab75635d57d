# The image readers, and ProcMgr against a core of each target.
yoke_program(procmgr-images TARGET asan SOURCES image_test.c samples.c LIBRARIES yoke-host-asan PkgConfig::CMOCKA)
add_test(NAME procmgr.images COMMAND procmgr-images)

yoke_program(procmgr-calls TARGET asan API syslink SOURCES procmgr_test.c samples.c ../control/scratch.c
             LIBRARIES PkgConfig::CMOCKA)
yoke_program(procmgr-slaveloader TARGET native API syslink SOURCES slaveloader.c OUTPUT slaveloader)
yoke_program(procmgr-write-sample TARGET native SOURCES write_sample.c samples.c OUTPUT write-sample)

function(add_procmgr_tests name target)
    yoke_program(procmgr-slave-${name} TARGET ${target} SOURCES slave.c ${ARGN})
    set(image "$<TARGET_PROPERTY:procmgr-slave-${name},YOKE_FILE>")
    add_test(NAME procmgr.calls.${name} COMMAND procmgr-calls ${target} "${image}")
    add_test(NAME procmgr.slaveloader.${name}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/slaveloader.sh" "${PROJECT_BINARY_DIR}" ${target} "${image}")
    set_tests_properties(procmgr.calls.${name} procmgr.slaveloader.${name} PROPERTIES TIMEOUT 120)
endfunction()

add_procmgr_tests(native native OPTIONS -fPIE LIBRARIES -pie)
add_procmgr_tests(native-fixed native API bios)
foreach(target IN LISTS YOKE_FIRMWARE_TARGETS)
    add_procmgr_tests(${target} ${target})
endforeach()
