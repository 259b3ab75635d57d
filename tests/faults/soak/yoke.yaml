# HOST starts the workers, once it has made what they share.
cores:
  - {name: HOST, program: ./soak-host}
  - {name: W1, target: @target@}
  - {name: W2, target: @target@}
  - {name: W3, target: @target@}
  - {name: W4, target: @target@}
regions:
  - {name: SR0, size: 256K, owner: W1}
  - {name: BOARD, size: 4K, heap: false}
  - {name: MESSAGES, size: 64K}
# State that leaked would soon run out.
limits: {members: 6, queues: 128, objects: 128, lanes: 4, state: 1M}
