# The program in bench/ has every row of `yoke bench` too, so with it only the command itself is left to try.
if(YOKE_BENCH)
    add_test(NAME bench.peers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/smoke.sh" "${PROJECT_SOURCE_DIR}/bench/run"
                                      "${PROJECT_BINARY_DIR}")
    set_tests_properties(bench.peers PROPERTIES TIMEOUT 180 RUN_SERIAL ON SKIP_RETURN_CODE 77)
    set(rows trip)
endif()
add_test(NAME bench.command COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/smoke.sh" $<TARGET_FILE:yoke-cli> bench ${rows})
set_tests_properties(bench.command PROPERTIES TIMEOUT 180 RUN_SERIAL ON SKIP_RETURN_CODE 77)
