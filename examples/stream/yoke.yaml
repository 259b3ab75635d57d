# Sends a file to a core and back. Build and run with:
#   yoke cc host.c -o host
#   yoke cc --core CORE core.c -o core
#   yoke run -- host.c copy
cores:
  - name: HOST
    program: ./host
  - name: CORE
    target: rv32 # or m33, or native
    program: ./core
