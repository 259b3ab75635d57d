# QEMU's mps2-an521, which the m33 target runs on. Each core is a machine of its own.
memories:
  - name: SSRAM1
    address: 0x10000000
    size: 4M
    target: m33
    local: true
    holds: code
    slices: [{name: ordinary, size: 2M}, {name: each, core: each, size: rest}]
  - name: SSRAM2
    address: 0x38000000
    size: 2M
    target: m33
    local: true
    slices: [{name: ordinary, size: rest}]
  - name: SSRAM3
    address: 0x38200000
    size: 2M
    target: m33
    local: true
    slices: [{name: each, core: each, size: rest}, {name: boot_words, size: 32}]
