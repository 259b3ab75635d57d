name: audio-firmware
cores:
  - {name: HOST, program: ./host}
  - {name: FILTER, target: rv32, program: ./filter.elf}
  - {name: METER, target: m33, program: ./meter.elf}
