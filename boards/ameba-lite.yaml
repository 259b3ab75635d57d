# Realtek AmebaLite: the application core KM4, the network core KR4, and a HiFi 5 DSP.
variants:
  psram: {CONFIG_DSP_EN: y, CONFIG_DSP_RUN_IN_SRAM: n, DSP_XIP: n}
  xip: {CONFIG_DSP_EN: y, CONFIG_DSP_RUN_IN_SRAM: n, DSP_XIP: y}
  sram: {CONFIG_DSP_EN: y, CONFIG_DSP_RUN_IN_SRAM: y, DSP_XIP: n}
  trustzone: {CONFIG_TRUSTZONE: y}

settings:
  # For what the MCU's .config leaves out
  CONFIG_DSP_EN: y
  CONFIG_DSP_RUN_IN_SRAM: n
  CONFIG_PSRAM_KR4_IMG2_KB: 1536
  CONFIG_PSRAM_KM4_IMG2_KB: 1536
  CONFIG_SRAM_KM4_IMG2_KB: 96 # this and the next are Yoke's choice, not Realtek's
  CONFIG_SRAM_KR4_IMG2_KB: 96
  CONFIG_IMG1_SRAM: n
  CONFIG_IMG2_PSRAM: n
  CONFIG_DATA_HEAP_SRAM: n
  CONFIG_DATA_HEAP_PSRAM: CONFIG_DSP_EN && !CONFIG_DSP_RUN_IN_SRAM && !CONFIG_DATA_HEAP_SRAM
  CONFIG_TRUSTZONE: n
  CONFIG_TZ_S_SIZE: 64
  CONFIG_IMG3_PSRAM: n
  CONFIG_WHC_HOST: n
  CONFIG_WHC_NONE: n

  # Not in the .config
  PSRAM_SIZE: 16M # smaller on some parts
  DSP_XIP: n
  DSP_STACK_SIZE: 0x1000

  # What follows
  DSP_IN_SRAM: CONFIG_DSP_EN && CONFIG_DSP_RUN_IN_SRAM
  DSP_IN_PSRAM: CONFIG_DSP_EN && !CONFIG_DSP_RUN_IN_SRAM
  IMG1_SIZE: "CONFIG_IMG1_SRAM ? 28K : 4K"
  KM4_HAS_MOST_SRAM: CONFIG_WHC_HOST || CONFIG_WHC_NONE
  MCUS_USE_PSRAM: CONFIG_IMG2_PSRAM || CONFIG_DATA_HEAP_PSRAM
  TZ_IN_PSRAM: "CONFIG_TRUSTZONE && CONFIG_IMG3_PSRAM ? CONFIG_TZ_S_SIZE * 1K : 0"
  TZ_IN_SRAM: "CONFIG_TRUSTZONE && !CONFIG_IMG3_PSRAM ? CONFIG_TZ_S_SIZE * 1K : 0"
  KR4_PSRAM: "MCUS_USE_PSRAM ? CONFIG_PSRAM_KR4_IMG2_KB * 1K : 0"
  SRAM_RESERVED: 40K + IMG1_SIZE + TZ_IN_SRAM

checks:
  - require: "!TZ_IN_PSRAM || CONFIG_PSRAM_KM4_IMG2_KB * 1K > TZ_IN_PSRAM + 0x20"
    else: CONFIG_PSRAM_KM4_IMG2_KB includes TrustZone, and leaves KM4 nothing; raise it above CONFIG_TZ_S_SIZE
  - require: "!DSP_IN_PSRAM || (KR4_PSRAM + CONFIG_PSRAM_KM4_IMG2_KB * 1K) % 4K == 0"
    else: the DSP must start at a multiple of 4K; make the sum of CONFIG_PSRAM_KR4_IMG2_KB and CONFIG_PSRAM_KM4_IMG2_KB a multiple of 4
  - require: "!DSP_IN_PSRAM || KR4_PSRAM + CONFIG_PSRAM_KM4_IMG2_KB * 1K < PSRAM_SIZE"
    else: CONFIG_PSRAM_KR4_IMG2_KB and CONFIG_PSRAM_KM4_IMG2_KB leave the DSP no PSRAM; lower them
  - require: "!DSP_IN_SRAM || (SRAM_RESERVED + (CONFIG_SRAM_KM4_IMG2_KB + CONFIG_SRAM_KR4_IMG2_KB) * 1K) % 4K == 0"
    else: the DSP must start at a multiple of 4K; change CONFIG_SRAM_KM4_IMG2_KB or CONFIG_SRAM_KR4_IMG2_KB
  - require: "!DSP_IN_SRAM || SRAM_RESERVED + (CONFIG_SRAM_KM4_IMG2_KB + CONFIG_SRAM_KR4_IMG2_KB) * 1K < 512K"
    else: CONFIG_SRAM_KM4_IMG2_KB and CONFIG_SRAM_KR4_IMG2_KB leave the DSP no SRAM; lower them

cores:
  - {name: KM4, processor: arm}
  - {name: KR4, processor: riscv}
  - name: DSP
    processor: xtensa
    abi: call0
    mpu:
      - {address: 0, type: writeback}
      - {address: 0x1FFC0000, type: non_cacheable}
      - {address: 0x1FFE0000, type: non_cacheable}
      - {address: 0x20000000, type: writeback}
      - {address: 0x20080000, type: device}
      - {address: default.start + 0x1000, type: writeback}
      - {address: default.end, type: device, access: none}
    segments:
      - {name: entry_table, address: default.start + 0x20, size: 0x20}
      - {name: reset_vector, address: default.start + 0x1000, size: 0x400}
      - {name: vectors, address: default.start + 0x1400, size: 0x6F8}
      - {name: reset_stack, address: default.start + 0x1AF8, size: DSP_STACK_SIZE}

memories:
  - name: DTCM0
    address: 0x1FFC0000
    size: 128K
    cores: [DSP]
    holds: data
    slices: [{name: DSP, core: DSP, size: rest, sections: dram0, segment: dram0_0}]

  - name: DTCM1
    address: 0x1FFE0000
    size: 128K
    cores: [DSP]
    holds: data
    slices: [{name: DSP, core: DSP, size: rest, sections: dram1, segment: dram1_0}]

  - name: SRAM
    address: 0x20000000
    size: 512K
    cached: true
    bandwidth: 1899
    slices:
      - {name: FIXED, size: 40K}
      - {name: IMG1, size: IMG1_SIZE}
      - {name: TZ, size: TZ_IN_SRAM}
      - &km4 {name: KM4, core: KM4, header: 0x20, default_data: "!CONFIG_DATA_HEAP_PSRAM",
              when: "!DSP_IN_SRAM && KM4_HAS_MOST_SRAM", size: rest}
      - {<<: *km4, when: "!DSP_IN_SRAM && !KM4_HAS_MOST_SRAM", size: 96K}
      - {<<: *km4, when: DSP_IN_SRAM, size: CONFIG_SRAM_KM4_IMG2_KB * 1K}
      - &kr4 {name: KR4, core: KR4, header: 0x20, default_data: "!CONFIG_DATA_HEAP_PSRAM",
              when: "!DSP_IN_SRAM && KM4_HAS_MOST_SRAM", size: 96K}
      - {<<: *kr4, when: "!DSP_IN_SRAM && !KM4_HAS_MOST_SRAM", size: rest}
      - {<<: *kr4, when: DSP_IN_SRAM, size: CONFIG_SRAM_KR4_IMG2_KB * 1K}
      - &dsp {name: DSP, core: DSP, header: 0x20, sections: sram_dsp, no_code_for: window, size: rest,
              when: DSP_IN_SRAM, skip: 0x1AF8 + DSP_STACK_SIZE, default_data: true}
      # The MCUs' layout reserves nothing for a DSP that runs from PSRAM, whose own map takes all from 64K up. Its
      # heap starts above KR4's boot entry.
      - {<<: *dsp, when: DSP_IN_PSRAM, skip: 0x20, default_data: false, heap: 0x40040,
         overlay: "SRAM_RESERVED > 64K ? SRAM_RESERVED : 64K"}

  - name: PSRAM
    address: 0x60000000
    size: PSRAM_SIZE
    cached: true
    bandwidth: 430
    slices:
      - {name: TZ, size: TZ_IN_PSRAM}
      - &mcu {name: KR4, core: KR4, size: KR4_PSRAM, header: 0x20,
              default_code: CONFIG_IMG2_PSRAM, default_data: CONFIG_DATA_HEAP_PSRAM}
      - {<<: *mcu, name: KM4, core: KM4, when: DSP_IN_PSRAM, size: CONFIG_PSRAM_KM4_IMG2_KB * 1K - TZ_IN_PSRAM}
      - {<<: *mcu, name: KM4, core: KM4, when: "!DSP_IN_PSRAM", size: rest}
      - {name: DSP, core: DSP, when: DSP_IN_PSRAM, size: rest, header: 0x20, skip: 0x1AF8 + DSP_STACK_SIZE,
         segment: psram0, default_code: "!DSP_XIP", default_data: true}

  - name: FLASH
    address: 0x0D000000
    size: 16M
    cores: [DSP]
    cached: true
    holds: code
    slices: [{name: DSP, core: DSP, size: rest, header: 0x20, default_code: DSP_XIP}]
