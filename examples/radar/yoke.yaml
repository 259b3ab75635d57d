# Radar pulse compression on three cores, first as a farm and then as a pipeline. Build and run with:
#   yoke cc -O2 host.c radar.c -o host -lm
#   yoke cc --core DSP1 -O2 core.c radar.c -o core -lm
#   yoke run
cores:
  - name: HOST
    program: ./host
  - {name: DSP1, target: native, program: ./core} # or rv32, or m33, for all three
  - {name: DSP2, target: native, program: ./core}
  - {name: DSP3, target: native, program: ./core}
