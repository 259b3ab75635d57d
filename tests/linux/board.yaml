# The chip of driver/chip.h. The guest's scripts fill in the programs.
shared_memory: {address: 0x08000000, size: 32M}
regions:
  - {name: SR0, size: 12M, cached: false}
cores:
  - name: CORE
    target: remoteproc
    remoteproc: {shared_at: 0x48000000}
    program: ./core.elf
  - {name: HOST, program: ./host}
