name: audio
cores:
  - {name: HOST, program: ./host}
  - {name: FILTER, program: ./filter}
  - {name: METER, program: ./meter}
