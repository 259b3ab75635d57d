yoke_program(unit-arena TARGET asan SOURCES arena_test.c LIBRARIES PkgConfig::CMOCKA OPTIONS "-I${PROJECT_SOURCE_DIR}/src")
add_test(NAME unit.arena COMMAND unit-arena)
yoke_program(unit-line TARGET asan SOURCES line_test.c LIBRARIES PkgConfig::CMOCKA OPTIONS "-I${PROJECT_SOURCE_DIR}/src")
add_test(NAME unit.line COMMAND unit-line)
