name: pipeline
cores:
  - {name: HOST, program: ./app, args: [in.wav, "2"], cpu: 0}
  - &dsp {name: DSP, target: rv32, program: dsp.elf, restart: on-failure}
  - {name: MCU, target: m33}
regions:
  - {name: SR0, size: 1M, line: 64, heap: true}
  - {name: SR1, size: 0x10 KiB, cached: true, owner: DSP, cores: [HOST, DSP]}
limits: {members: 8, queues: 16, names: 32, objects: 16, lanes: 2, state: 64K}
