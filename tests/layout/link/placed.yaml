board: ameba-lite
cores: [{name: DSP, place: [{file: filter.c, memory: PSRAM}]}]
regions: [{name: SR0, size: 1M}, {name: FRAMES, size: 64K, memory: PSRAM}]
