# The commands that run a system, with real processes and firmware, as an ordinary user.
yoke_program(cli-actor TARGET native SOURCES actor.c OUTPUT programs/cli-actor)
foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(cli-talker-${target} TARGET ${target} SOURCES talker.c OUTPUT programs/cli-talker-${target})
endforeach()

foreach(name run output signals background attach targets remoteproc)
    add_test(NAME cli.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/as_user.sh" "${PROJECT_BINARY_DIR}"
                                      tests/cli/${name}.sh ${YOKE_FIRMWARE_TARGETS})
    set_tests_properties(cli.${name} PROPERTIES TIMEOUT 120)
endforeach()
