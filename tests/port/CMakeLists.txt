foreach(target IN LISTS YOKE_FIRMWARE_TARGETS)
    yoke_program(port-runtime-${target} TARGET ${target} SOURCES runtime.c)
endforeach()
