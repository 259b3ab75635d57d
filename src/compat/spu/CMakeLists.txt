# --api spu: a Cell SPU's side, over the offload API.
yoke_headers(include yoke-spu)
yoke_glob(sources *.c)

# These headers of picolibc would take __SPU__ for the processor, and choose its byte order and structures.
foreach(header machine/_default_types.h machine/ieeefp.h machine/setjmp.h machine/time.h sys/_types.h
        sys/config.h sys/stat.h)
    yoke_publish(include/yoke-spu-libc/${header} "#pragma GCC system_header
#pragma push_macro(\"__SPU__\")
#undef __SPU__
#include_next <${header}>
#pragma pop_macro(\"__SPU__\")
")
endforeach()

foreach(target native ${YOKE_ALL_FIRMWARE_TARGETS})
    set(core YOKE_OFFLOAD_CORE_${target})
    set(libc_headers "")
    if(NOT target STREQUAL "native")
        set(libc_headers yoke-spu-libc)
    endif()
    yoke_library(yoke-spu TARGET ${target} SOURCES ${sources} ${${core}_SOURCES}
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-spu)
    yoke_package(spu TARGET ${target} HEADERS ${libc_headers} DEFINES __SPU__
                 OPTIONS ${${core}_OPTIONS} -funsigned-char -includeyoke_spu_vector.h
                 LINK_OPTIONS ${${core}_LINK_OPTIONS} -Wl,--undefined=free)
endforeach()
