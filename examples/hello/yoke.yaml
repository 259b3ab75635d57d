# Build and run with:
#   yoke cc host.c -o host
#   yoke cc --core CORE core.c -o core
#   yoke run
cores:
  - name: HOST
    program: ./host
  - name: CORE
    target: native # or rv32, or m33
    program: ./core
