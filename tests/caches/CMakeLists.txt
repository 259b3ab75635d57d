# The cache checker: that it reports each kind of mistake, and that the library needs each of its cache calls.
add_test(NAME caches.reports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/reports.sh" "${PROJECT_BINARY_DIR}")
add_test(NAME caches.mutants COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/mutate" "${PROJECT_BINARY_DIR}" . 12)
set_tests_properties(caches.mutants PROPERTIES ENVIRONMENT "MODULES=upkeep|upkeep_edges|dma|basics|heapless|heaps|limits|frame_model|frames|waiting")
