# An FFT that misses its deadline because its arrays collide in the cache. docs/counters.md tells the story.
#
#   yoke cc --core HOST --instrument -O2 fft.c -lm -o fft
#   yoke run
#   yoke prof
#   yoke run -- apart
cores:
  - name: HOST
    program: ./fft
    caches: {data: {size: 16K, ways: 2, line: 64}}
