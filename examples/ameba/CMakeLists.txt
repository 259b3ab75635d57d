yoke_program(ameba-example TARGET native SOURCES example_idma.c API ameba OUTPUT dsp EXCLUDE_FROM_ALL)
