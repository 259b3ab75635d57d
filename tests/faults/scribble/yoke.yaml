# As small as it can be, since every word is damaged in turn. SPARE never runs, and makes the lanes short.
cores:
  - {name: HOST}
  - {name: TWO}
  - {name: SPARE, target: rv32}
regions:
  - {name: SR0, size: 64K, cores: [HOST, TWO]}
  - {name: BOARD, size: 1K, heap: false}
limits: {members: 3, queues: 8, objects: 48, lanes: 2, state: 64K, trace: 1K, trace_rings: 4}
