# --api spu: a Cell SPU's side, over the offload API.
yoke_headers(include yoke-spu)
yoke_glob(sources *.c)
foreach(target native ${YOKE_ALL_FIRMWARE_TARGETS})
    set(core YOKE_OFFLOAD_CORE_${target})
    yoke_library(yoke-spu TARGET ${target} SOURCES ${sources} ${${core}_SOURCES}
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-spu)
    yoke_package(spu TARGET ${target} DEFINES __SPU__
                 OPTIONS ${${core}_OPTIONS} -funsigned-char -includeyoke_spu_vector.h
                 LINK_OPTIONS ${${core}_LINK_OPTIONS} -Wl,--undefined=free)
endforeach()
