# yoke/control.h against a core of each target, as an ordinary user, and the supervisor's side of its protocol.
yoke_program(control-api TARGET asan SOURCES api_test.c scratch.c LIBRARIES PkgConfig::CMOCKA
             OUTPUT programs/control-api)
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(control-subject-${target} TARGET ${target} SOURCES subject.c OUTPUT programs/control-subject-${target})
    add_test(NAME control.api.${target} COMMAND "${PROJECT_SOURCE_DIR}/tests/cli/as_user.sh" "${PROJECT_BINARY_DIR}"
                                                bin/control-api ${target})
    set_tests_properties(control.api.${target} PROPERTIES TIMEOUT 120)
endforeach()

yoke_program(control-protocol TARGET asan SOURCES protocol_test.c scratch.c
             LIBRARIES yoke-host-asan PkgConfig::CMOCKA)
add_test(NAME control.protocol COMMAND control-protocol)
set_tests_properties(control.protocol PROPERTIES TIMEOUT 120)

yoke_program(control-fork TARGET asan SOURCES fork.c)
add_test(NAME control.fork COMMAND yoke-cli exec $<TARGET_FILE:control-fork>)
