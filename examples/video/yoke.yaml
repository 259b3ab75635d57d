name: video
cores:
  - {name: HOST, program: ./host}
  - {name: METER, program: ./meter}
  - {name: CHECKSUM, program: ./checksum}
regions:
  - {name: SR0, size: 256M}
