# yoke.yaml says how to build it with the cache model. Here it only tells the linter how to read it.
yoke_program(fft-example TARGET native SOURCES fft.c LIBRARIES m EXCLUDE_FROM_ALL)
