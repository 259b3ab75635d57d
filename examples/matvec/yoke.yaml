# A matrix-vector layer from PSRAM, in place and double-buffered. Build and run with:
#   yoke cc --core DSP -O2 matvec.c -o matvec
#   yoke run --timing
board: ameba-lite
cores:
  - name: DSP
    target: native # or rv32, or m33
    program: ./matvec
