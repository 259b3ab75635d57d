foreach(target native ${YOKE_FIRMWARE_TARGETS})
    add_test(NAME examples.hello.${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/hello.sh" $<TARGET_FILE:yoke-cli> ${target})
    add_test(NAME examples.stream.${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/stream.sh" $<TARGET_FILE:yoke-cli> ${target})
    add_test(NAME examples.matvec.${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/matvec.sh" $<TARGET_FILE:yoke-cli> ${target})
    add_test(NAME examples.radar.${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/radar.sh" $<TARGET_FILE:yoke-cli> ${target})
    add_test(NAME examples.fft.${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fft.sh" $<TARGET_FILE:yoke-cli> ${target})
endforeach()

pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
add_executable(audio-test audio_test.c)
yoke_configure(audio-test native)
target_link_libraries(audio-test PRIVATE PkgConfig::CMOCKA PkgConfig::SNDFILE m)
set(run "${PROJECT_SOURCE_DIR}/examples/audio/run" "${PROJECT_BINARY_DIR}")
add_test(NAME examples.audio.native COMMAND audio-test ${run})
if(TARGET demo-firmware)
    add_test(NAME examples.audio.firmware COMMAND audio-test ${run} --firmware)
endif()
