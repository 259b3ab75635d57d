# --api keystone: the C6678's inter-core interrupts and semaphores, and TI's dialect of C.
if(NOT YOKE_HAS_WINDOWS)
    return()
endif()
yoke_headers(include yoke-keystone)

# gcc finds the translator through -B, under the names of its own compilers proper.
file(GLOB translator_sources CONFIGURE_DEPENDS translator/*.c)
add_library(yoke-keystone-translator OBJECT ${translator_sources})
yoke_configure(yoke-keystone-translator native)
foreach(name cc1 cc1plus)
    add_executable(yoke-keystone-${name} $<TARGET_OBJECTS:yoke-keystone-translator>)
    set_target_properties(yoke-keystone-${name} PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/yoke/keystone")
    install(TARGETS yoke-keystone-${name} DESTINATION lib/yoke/keystone)
endforeach()
configure_file(keystone.ld "${PROJECT_BINARY_DIR}/lib/yoke/keystone/keystone.ld" COPYONLY)
install(FILES keystone.ld DESTINATION lib/yoke/keystone)

file(GLOB sources CONFIGURE_DEPENDS *.c)
yoke_library(yoke-keystone TARGET native SOURCES ${sources}
             OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-keystone -DYOKE_KEYSTONE_TRANSLATED)
add_dependencies(yoke-keystone yoke-keystone-cc1 yoke-keystone-cc1plus)
add_dependencies(yoke-keystone-checked yoke-keystone-cc1 yoke-keystone-cc1plus)
# Registers are not cached. The cache calls keep their hooks, which tell the checker the caller's line.
list(FILTER sources EXCLUDE REGEX "/cache.c$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)

set(wrapped malloc calloc realloc memalign free puts putchar putc fputc fputs fflush fwrite printf fprintf vprintf
            vfprintf __printf_chk __fprintf_chk __vfprintf_chk)
list(JOIN wrapped ",--wrap=" wrapped)
set(needed __wrap_free yoke_keystone_start yoke_keystone_control_window yoke_keystone_ipc_window)
list(JOIN needed ",--undefined=" needed)
# Programs cast addresses to Uint32. The image lies above the chip's registers and memories, whatever its size.
yoke_package(keystone TARGET native
             OPTIONS -B@/lib/yoke/keystone/ -no-integrated-cpp -include@/include/yoke-keystone/yoke_keystone.h
                     -Wno-int-to-pointer-cast
             LINK_OPTIONS -no-pie -Wl,-Ttext-segment=0x20000000 -T@/lib/yoke/keystone/keystone.ld
                          -Wl,--undefined=${needed},--wrap=${wrapped}
                          -Wl,--push-state,--no-as-needed,-lm,--pop-state)
