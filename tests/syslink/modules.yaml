cores:
  - {name: HOST, program: ./host-@host@}
  - {name: ONE, target: @core@, program: ./core-@target@}
  - {name: TWO, target: @core@, program: ./core-@target@}
regions:
  - {name: SR0, size: 1M, cached: @cached@}
  - {name: BOARD, size: 64K, heap: false}
  - {name: CACHED, size: 256K, cached: true, line: 128}
  - {name: LATE, size: 64K, heap: false, valid: false}
