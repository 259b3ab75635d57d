configure_file(yoke.yaml yoke.yaml COPYONLY)
yoke_program(video-host TARGET native OUTPUT host SOURCES host.c y4m.c)
yoke_program(video-meter TARGET native OUTPUT meter SOURCES meter.c reader.c)
yoke_program(video-checksum TARGET native OUTPUT checksum SOURCES checksum.c reader.c)

if(YOKE_TESTS)
    add_test(NAME examples.video COMMAND "${PROJECT_SOURCE_DIR}/tests/examples/video.sh"
             $<TARGET_FILE:yoke-cli> "${CMAKE_CURRENT_BINARY_DIR}/yoke.yaml")
endif()
