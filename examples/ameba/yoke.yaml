# A program for AmebaLite's DSP. Set the target to native, rv32 or m33, then:
#
#   yoke cc --core DSP --api ameba -O2 example_idma.c -o dsp
#   yoke run
board: ameba-lite
cores:
  - {name: DSP, target: native, program: ./dsp}
