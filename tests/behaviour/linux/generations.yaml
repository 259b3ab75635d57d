regions:
  - {name: SR0, size: 1M, cached: @cached@}
  - {name: BOARD, size: 64K, heap: false}
limits: {queues: 1, objects: 2}
