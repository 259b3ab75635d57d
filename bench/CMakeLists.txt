# The harness of `yoke bench`, with a row for each library that Yoke is compared with.
pkg_check_modules(PEERS IMPORTED_TARGET ck ucx)
find_package(iceoryx_binding_c QUIET)
if(NOT PEERS_FOUND OR NOT iceoryx_binding_c_FOUND)
    message(FATAL_ERROR "Install the packages libck-dev, libucx-dev, libiceoryx-binding-c-dev and iceoryx.")
endif()

enable_language(CXX)
yoke_glob(peer_sources *.c *.cpp)
yoke_program(bench TARGET native OUTPUT yoke-bench SOURCES ${peer_sources}
             LIBRARIES yoke-harness PkgConfig::PEERS iceoryx_binding_c::iceoryx_binding_c)
add_dependencies(bench yoke-cli)
