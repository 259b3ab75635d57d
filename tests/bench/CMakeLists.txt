function(add_bench_test name script)
    add_test(NAME bench.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(bench.${name} PROPERTIES TIMEOUT 180 RUN_SERIAL ON SKIP_RETURN_CODE 77)
endfunction()

# The program in bench/ has every row of `yoke bench` too, so with it only the command itself is left to try.
set(command $<TARGET_FILE:yoke-cli> bench)
if(YOKE_BENCH)
    add_bench_test(command smoke.sh ${command} trip)
    set(command "${PROJECT_SOURCE_DIR}/bench/run" "${PROJECT_BINARY_DIR}")
    add_bench_test(peers smoke.sh ${command})
    add_bench_test(sweep ../../bench/sweep/run "${PROJECT_BINARY_DIR}" --quick)
else()
    add_bench_test(command smoke.sh ${command})
endif()
add_bench_test(endings endings.sh ${command})
add_bench_test(topology topology.sh $<TARGET_FILE:yoke-cli>)

# If it fails, run the command at the top of bench/chart.
add_test(NAME bench.chart COMMAND sh -c "bench/chart docs/performance.md | cmp - docs/performance.svg"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
