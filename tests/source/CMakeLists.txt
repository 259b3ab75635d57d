add_test(NAME source.order COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/order.sh" "${PROJECT_SOURCE_DIR}")
