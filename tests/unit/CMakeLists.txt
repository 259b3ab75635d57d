yoke_program(unit-arena TARGET asan SOURCES arena_test.c LIBRARIES PkgConfig::CMOCKA OPTIONS "-I${PROJECT_SOURCE_DIR}/src")
add_test(NAME unit.arena COMMAND unit-arena)
yoke_program(unit-line TARGET asan SOURCES line_test.c LIBRARIES PkgConfig::CMOCKA OPTIONS "-I${PROJECT_SOURCE_DIR}/src")
add_test(NAME unit.line COMMAND unit-line)
set(aligned "${PROJECT_SOURCE_DIR}/src/port/linux/aligned.c")
set_source_files_properties("${aligned}" PROPERTIES
    COMPILE_OPTIONS "-U_FORTIFY_SOURCE;-Dmemmove=counted_memmove;-Dmemset=counted_memset;-DYOKE_ALIGNED_NO_REDIRECT")
yoke_program(unit-aligned TARGET asan SOURCES aligned_test.c "${aligned}" LIBRARIES PkgConfig::CMOCKA)
add_test(NAME unit.aligned COMMAND unit-aligned)
