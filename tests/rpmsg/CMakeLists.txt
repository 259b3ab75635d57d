yoke_program(rpmsg-device-test TARGET asan SOURCES device_test.c LIBRARIES PkgConfig::CMOCKA)
add_test(NAME rpmsg.device COMMAND rpmsg-device-test)

if(m33 IN_LIST YOKE_FIRMWARE_TARGETS)
    add_test(NAME rpmsg.size COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/size.sh" "${PROJECT_SOURCE_DIR}")
endif()
