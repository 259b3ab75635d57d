if(NOT YOKE_HAS_WINDOWS)
    return()
endif()

# Each compiler and level picks other instructions.
foreach(level O0 O2 Os)
    yoke_program(window-${level} TARGET native SOURCES window_test.c OPTIONS -${level} -fno-pie
                 LIBRARIES PkgConfig::CMOCKA -no-pie)
    add_test(NAME window.${level} COMMAND window-${level})
    set_tests_properties(window.${level} PROPERTIES TIMEOUT 60)
endforeach()
foreach(compiler gcc clang)
    add_test(NAME window.tuned.${compiler}
             COMMAND sh -c "\"$@\" -o tuned-${compiler} && ./tuned-${compiler}" sh ${compiler} -O3 -march=native -D_GNU_SOURCE
                     "-I${PROJECT_SOURCE_DIR}/src" "${CMAKE_CURRENT_SOURCE_DIR}/window_test.c" $<TARGET_FILE:yoke> -lcmocka)
    set_tests_properties(window.tuned.${compiler} PROPERTIES TIMEOUT 60)
endforeach()
