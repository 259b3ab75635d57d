# --api spe: Cell's libspe2 over the offload API, and the names of the Cell SDK's commands.
yoke_headers(include yoke-spe)
yoke_glob(sources *.c)
foreach(target native asan)
    yoke_library(yoke-spe TARGET ${target} SOURCES ${sources} ${YOKE_OFFLOAD_SOURCES}
                 OPTIONS -I${PROJECT_BINARY_DIR}/include/yoke-spe ${YOKE_OFFLOAD_OPTIONS})
    yoke_package(spe TARGET ${target} OPTIONS -funsigned-char -includeyoke_spe_casts.h
                 LINK_OPTIONS ${YOKE_OFFLOAD_LINK_OPTIONS})
endforeach()

# A linker script, for -lspe2.
yoke_publish(lib/libspe2.a "INPUT(-lyoke-spe -l:libyoke.a -lelf -lpthread)\n")

foreach(name spu-gcc ppu-gcc ppu32-gcc embedspu ppu-embedspu ppu32-embedspu elfspe spu-ar ppu-ar)
    configure_file(tool.sh "${PROJECT_BINARY_DIR}/libexec/yoke/cell/${name}" COPYONLY)
    install(PROGRAMS tool.sh DESTINATION libexec/yoke/cell RENAME ${name})
endforeach()
