# TI TMS320C6678: eight C66x cores. L1P and L1D are taken to be caches, and all of L2 to be RAM.
settings:
  DDR3_SIZE: 512M # as on the evaluation module

cores:
  - &core {name: CORE0, processor: c6000}
  - {<<: *core, name: CORE1}
  - {<<: *core, name: CORE2}
  - {<<: *core, name: CORE3}
  - {<<: *core, name: CORE4}
  - {<<: *core, name: CORE5}
  - {<<: *core, name: CORE6}
  - {<<: *core, name: CORE7}

memories:
  - name: L2SRAM
    address: 0x00800000
    size: 512K
    local: true
    also_at: {CORE0: 0x10800000, CORE1: 0x11800000, CORE2: 0x12800000, CORE3: 0x13800000,
              CORE4: 0x14800000, CORE5: 0x15800000, CORE6: 0x16800000, CORE7: 0x17800000}
    slices: [{name: each, core: each, size: rest, default_data: true}]

  # No core has a slice of these two, so one image suits all eight. They are for regions.
  - {name: MSMCSRAM, address: 0x0C000000, size: 4M, cached: true, slices: []}
  - {name: DDR3, address: 0x80000000, size: DDR3_SIZE, cached: true, line: 128, slices: []}
