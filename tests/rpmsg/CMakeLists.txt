yoke_program(rpmsg-device-test TARGET asan SOURCES device_test.c LIBRARIES PkgConfig::CMOCKA)
add_test(NAME rpmsg.device COMMAND rpmsg-device-test)

if(m33 IN_LIST YOKE_FIRMWARE_TARGETS)
    add_test(NAME rpmsg.size COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/size.sh" "${PROJECT_SOURCE_DIR}")
endif()

yoke_program(rpmsg-host-test TARGET asan SOURCES host_test.c LIBRARIES PkgConfig::CMOCKA)

function(add_service_test name target)
    yoke_program(rpmsg-echo-${name} TARGET ${target} SOURCES echo.c OUTPUT echo-${name} OPTIONS ${ARGN})
    set(program ./echo-${name})
    configure_file(yoke.yaml.in ${name}.yaml @ONLY)
    add_test(NAME rpmsg.service.${name} COMMAND rpmsg-host-test)
    set_tests_properties(rpmsg.service.${name} PROPERTIES ENVIRONMENT "YOKE_SYSTEM=${name}.yaml")
endfunction()

foreach(target native ${YOKE_FIRMWARE_TARGETS})
    add_service_test(${target} ${target})
endforeach()
if(rv32 IN_LIST YOKE_FIRMWARE_TARGETS)
    add_service_test(bare rv32 -DBARE)
endif()
