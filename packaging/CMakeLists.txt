# What an install has besides programs and libraries, and the Debian package that `cpack` makes of it.

foreach(file yoke.yaml host.c core.c Makefile)
    configure_file(../examples/hello/${file} "${PROJECT_BINARY_DIR}/share/yoke/template/${file}" COPYONLY)
    install(FILES ../examples/hello/${file} DESTINATION share/yoke/template)
endforeach()
install(FILES yoke.1 DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME yoke)
install(FILES ../README.md DESTINATION share/doc/yoke)
install(DIRECTORY ../docs DESTINATION share/doc/yoke)

if(NOT is_top_level)
    return()
endif()

add_custom_target(manual COMMAND ./write-manual $<TARGET_FILE:yoke-cli> > yoke.1
                  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME yoke)
set(CPACK_PACKAGE_CONTACT "The Yoke project <yoke@example.org>" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "runtime for asymmetric multicore systems")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Yoke runs one application across cores that share memory: a Linux host with
DSP or microcontroller cores, or processes on one PC. It loads and supervises
their programs, and moves messages between them without copying.

This package has the yoke command, the headers and the libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# CPack can write shlibs itself, but then warns about each plugin.
get_target_property(abi yoke-shared SOVERSION)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/shlibs" "libyoke ${abi} yoke (>= ${PROJECT_VERSION})\n")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/triggers" "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_BINARY_DIR}/shlibs;${CMAKE_CURRENT_BINARY_DIR}/triggers")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# `yoke cc` calls gcc, and links offload hosts with libelf. Only firmware that has its library here is recommended.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, libc6-dev, libelf-dev")
set(recommended make g++)
set(emulator_rv32 qemu-system-misc)
set(emulator_m33 qemu-system-arm)
foreach(target IN LISTS YOKE_FIRMWARE_TARGETS)
    list(APPEND recommended ${YOKE_${target}_packages} ${emulator_${target}})
endforeach()
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, device-tree-compiler, gdb, gdb-multiarch, gdbserver, pkgconf")
include(CPack)
