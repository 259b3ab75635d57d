# Clang, and so the linter, allows an SPU's main() only in a freestanding program.
yoke_program(cell-median-spu TARGET native OUTPUT median.spe SOURCES spu.c API spu OPTIONS -ffreestanding -fbuiltin)
yoke_program(cell-median TARGET native OUTPUT median SOURCES ppu.c filter.c API spe)
yoke_embed(cell-median median_program cell-median-spu)
