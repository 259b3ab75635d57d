# libyoke.so: the objects of libyoke.a, with the functions of include/yoke/ exported and the rest kept local.
# Calls within it are direct, so a program cannot replace its weak names as the task scheduler does with those of
# libyoke.a. The interfaces that have tasks, or read hidden variables, need unexported names and so fail to link with it.

# Until 1.0 each minor release may change the ABI.
set(abi ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# For code from the same release: the table that `yoke cc --core` generates, and the offload libraries.
set(private yoke_port_map_memories yoke_expired yoke_lock_enter_mutex yoke_lock_leave_mutex yoke_port_heavy_fence
            yoke_port_register_fences yoke_port_thread yoke_wait_alone)

yoke_glob(headers include/yoke/*.h)
list(FILTER headers EXCLUDE REGEX "/offload[^/]*$") # those have libraries of their own
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(public "")
foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "\n[a-z_][a-zA-Z0-9_ ]*[ *]yoke_[a-z0-9_]+\\(" declarations "${text}")
    list(FILTER declarations EXCLUDE REGEX "^\n(static|typedef) ")
    list(TRANSFORM declarations REPLACE "^.*[ *](yoke_[a-z0-9_]+)\\($" "\\1")
    list(APPEND public ${declarations})
endforeach()

# EXTERN takes from the archive only the objects that the exported names lead to.
string(REPLACE ";" "\n" wanted "${public};${private}")
string(REPLACE ";" ";\n" public "${public};")
string(REPLACE ";" ";\n" private "${private};")
set(script "${PROJECT_BINARY_DIR}/libyoke.ld")
file(CONFIGURE OUTPUT "${script}" @ONLY CONTENT [[
EXTERN(@wanted@)
VERSION {
YOKE_@abi@ { global: @public@ local: *; };
YOKE_PRIVATE_@PROJECT_VERSION@ { global: @private@ };
}
]])

add_library(yoke-shared SHARED "${script}")
target_link_libraries(yoke-shared PRIVATE yoke)
target_include_directories(yoke-shared INTERFACE "${PROJECT_SOURCE_DIR}/include")
# Its threads and signal handlers outlive a dlclose(). Lazy binding would need much stack.
target_link_options(yoke-shared PRIVATE "${script}" -Wl,--no-undefined,-Bsymbolic-functions,-z,nodelete,-z,now)
set_target_properties(yoke-shared PROPERTIES OUTPUT_NAME yoke VERSION ${PROJECT_VERSION} SOVERSION ${abi}
                      LINKER_LANGUAGE C LINK_DEPENDS "${script}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
install(TARGETS yoke-shared DESTINATION lib)

# A linker prefers the shared library in lib/. Whatever wants the static one has it search this folder first.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/yoke/native")
file(CREATE_LINK ../../libyoke.a "${PROJECT_BINARY_DIR}/lib/yoke/native/libyoke.a" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/lib/yoke/native/libyoke.a" DESTINATION lib/yoke/native)

yoke_write_shared_package()
