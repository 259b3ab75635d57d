regions:
  - {name: SR0, size: 4M, cached: @cached@}
  - {name: BOARD, size: 64K, heap: false}
  - {name: CACHED, size: 256K, cached: true, line: 128}
  - {name: PAIR, size: 64K, cores: [HOST, ONE], owner: ONE}
limits: {members: 8, lanes: 8}
