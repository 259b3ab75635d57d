# Each NAME_test.c is a cmocka program against the host library, under the sanitizers.
file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    string(REGEX REPLACE "_test$" "" name ${name})
    yoke_program(host-${name} TARGET asan SOURCES "${source}" LIBRARIES yoke-host-asan PkgConfig::CMOCKA)
    add_test(NAME host.${name} COMMAND host-${name})
endforeach()
