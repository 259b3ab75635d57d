# The system for the port self-test. Set the target of CORE to yours.
cores:
  - {name: HOST, program: ./port-selftest}
  - {name: CORE, target: rv32}
regions:
  - {name: SR0, size: 64K}
  - {name: EXCHANGE, size: 64K, heap: false}
