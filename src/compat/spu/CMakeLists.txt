# --api spu: a Cell SPU's side, over the offload API.
yoke_headers(include yoke-spu)
configure_file(spu_store.ld "${PROJECT_BINARY_DIR}/lib/yoke/" COPYONLY)
install(FILES spu_store.ld DESTINATION lib/yoke)
yoke_glob(sources *.c)
foreach(target native ${YOKE_ALL_FIRMWARE_TARGETS})
    set(core YOKE_OFFLOAD_CORE_${target})
    set(limits -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--undefined=__wrap_free
               -Wl,--wrap=memalign,--wrap=aligned_alloc,--wrap=posix_memalign)
    if(NOT target STREQUAL "native")
        list(APPEND limits -T@/lib/yoke/spu_store.ld)
    endif()
    yoke_library(yoke-spu TARGET ${target} SOURCES ${sources} ${${core}_SOURCES}
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-spu)
    yoke_package(spu TARGET ${target} DEFINES __SPU__
                 OPTIONS ${${core}_OPTIONS} -funsigned-char -includeyoke_spu_vector.h
                 LINK_OPTIONS ${${core}_LINK_OPTIONS} ${limits})
endforeach()
