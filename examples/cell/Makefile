# As on a Cell, with libexec/yoke/cell on PATH. YOKE_SPU_TARGET=rv32 makes the SPEs firmware.
median: ppu.c filter.c median.o filter.h band.h
	ppu-gcc -m64 -O2 ppu.c filter.c median.o -lspe2 -lpthread -o $@

median.o: median.spe
	ppu-embedspu -m64 median_program $< $@

median.spe: spu.c band.h
	spu-gcc -O2 $< -o $@
