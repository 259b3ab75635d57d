# With the shortest lines, upkeep of one word makes up for less that is missing beside it.
regions:
  - {name: SR0, size: 1M, cached: @cached@, line: 32}
  - {name: BOARD, size: 64K, heap: false}
limits: {members: 8, lanes: 8}
