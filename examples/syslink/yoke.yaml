# A SysLink application. Set the DSP's target to native, rv32 or m33, then:
#
#   yoke cc --api syslink host.c -o host
#   yoke cc --core DSP --api bios dsp.c -o dsp
#   yoke run
cores:
  - {name: DSP, target: native, program: ./dsp}
  - {name: HOST, program: ./host}
