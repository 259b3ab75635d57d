# What configured.c is built with. configured.sh runs it on eight cores.
cores:
  - name: CORE0
    bios:
      tick_us: 250
      proc_sync: all
      log: F
      tasks:
        - {function: relay, name: relayTask, args: [20, ring], stack: 8K}
        - {function: prepare, priority: 5}
      semaphores:
        - {name: token, mode: binary}
        - {name: spare, count: 3}
      heaps:
        - {id: 2, name: blockHeap, block: 128, blocks: 2}
      constants: {EVENT_ID: 7, CORES: 8}
