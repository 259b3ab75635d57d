# QEMU's virt, as the rv32 target divides its RAM. Each core is a machine of its own.
memories:
  - name: ROM
    address: 0x80000000
    size: 16M
    target: rv32
    local: true
    holds: code
    slices: [{name: ordinary, size: 8M}, {name: each, core: each, size: rest}]
  - name: DRAM
    address: 0x82000000
    size: 92M
    target: rv32
    local: true
    slices: [{name: ordinary, size: 60M}, {name: each, core: each, size: rest}]
