foreach(target native ${YOKE_FIRMWARE_TARGETS})
    yoke_program(dma-timed-${target} TARGET ${target} OUTPUT timed-${target} API bios SOURCES timed.c)
    file(CONFIGURE OUTPUT timed-${target}.yaml CONTENT [[
cores:
  - {name: ONE, program: ./timed-native}
  - {name: TWO, target: @target@, program: ./timed-@target@}
regions: [{name: SR0, size: 64K, heap: false}]
memories: [{name: SLOW, address: 0x20000000, size: 64K, bandwidth: 1}]
]] @ONLY)
    add_test(NAME dma.timed.${target} COMMAND yoke-cli run --timing -f timed-${target}.yaml)
    set_tests_properties(dma.timed.${target} PROPERTIES TIMEOUT 60)
endforeach()
