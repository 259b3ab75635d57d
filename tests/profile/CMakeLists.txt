# The cache model and `yoke prof`.
foreach(name cachegrind command page)
    add_test(NAME profile.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${PROJECT_BINARY_DIR}"
                                          ${YOKE_FIRMWARE_TARGETS})
    set_tests_properties(profile.${name} PROPERTIES TIMEOUT 180)
endforeach()

set(model "${PROJECT_SOURCE_DIR}/src/model/profile")
add_executable(profile-model model_test.c "${model}/hierarchy.c" "${model}/level.c" "${model}/recorder.c")
yoke_configure(profile-model asan)
target_link_libraries(profile-model PRIVATE PkgConfig::CMOCKA)
add_test(NAME profile.model COMMAND profile-model)
