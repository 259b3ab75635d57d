# Seven cores each sum a share, and core 0 checks the total. Build and run with:
#   yoke cc --api keystone -O2 sum.c -o sum
#   yoke run
board: c6678
cores:
  - {name: CORE0, program: ./sum}
  - {name: CORE1, program: ./sum}
  - {name: CORE2, program: ./sum}
  - {name: CORE3, program: ./sum}
  - {name: CORE4, program: ./sum}
  - {name: CORE5, program: ./sum}
  - {name: CORE6, program: ./sum}
  - {name: CORE7, program: ./sum}
