# A host that calls a plain RPMsg service. In this folder:
#
#   yoke cc host.c -o host
#   yoke cc --core CORE core.c -o core
#   yoke run
cores:
  - {name: HOST, program: ./host}
  - {name: CORE, program: ./core, target: native}
regions:
  - {name: RINGS, size: 320K, rpmsg: CORE}
