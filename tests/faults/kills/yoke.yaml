# SPARE never runs. A system with firmware has short lanes and shares, which take fewer stores to overflow.
cores:
  - {name: HOST, program: ./kills}
  - {name: ONE}
  - {name: TWO}
  - {name: SPARE, target: rv32}
regions:
  - {name: SR0, size: 256K, cores: [HOST, ONE, TWO]}
  - {name: BOARD, size: 4K, heap: false}
# State that leaked would soon run out.
limits: {members: 5, queues: 8, objects: 32, lanes: 2, state: 128K}
