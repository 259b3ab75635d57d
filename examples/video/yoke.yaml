# Sends a Y4M file, or a generated clip, to two readers. Build and run with:
#   yoke cc -O2 host.c y4m.c -o host
#   yoke cc -O2 meter.c reader.c -o meter
#   yoke cc -O2 checksum.c reader.c -o checksum
#   yoke run -- [CLIP.y4m]
name: video
cores:
  - {name: HOST, program: ./host}
  - {name: METER, program: ./meter}
  - {name: CHECKSUM, program: ./checksum}
regions:
  - {name: SR0, size: 256M}
