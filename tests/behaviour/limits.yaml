regions:
  - {name: SR0, size: 1M, cached: @cached@}
  - {name: BOARD, size: 64K, heap: false}
limits: {members: 4, queues: 24, names: 10, objects: 12, lanes: 1}
