# One program for each table of shapes and each target that it runs on; `run` finds them by their folders.
add_custom_target(sweep)
add_dependencies(sweep yoke-cli)

function(sweep_program name target)
    yoke_program(sweep-${name}-${target} TARGET ${target} OUTPUT ${target}/${name} SOURCES sweep.c ${ARGN})
    add_dependencies(sweep sweep-${name}-${target})
endfunction()

sweep_program(peers native peers.c)
sweep_program(syslink native ti.c API syslink)
sweep_program(ipc3 native ti.c API ipc3 OPTIONS -DSWEEP_IPC3)
foreach(target IN LISTS YOKE_FIRMWARE_TARGETS ITEMS native)
    sweep_program(api ${target} native.c)
    sweep_program(bios-ipc ${target} ti.c API bios OPTIONS -DSWEEP_BIOS)
    sweep_program(bios ${target} bios.c API bios)
    sweep_program(ameba ${target} ameba.c API ameba)
endforeach()

yoke_program(sweep-spu TARGET native OUTPUT spu.spe SOURCES spu.c API spu OPTIONS -ffreestanding -fbuiltin)
sweep_program(spe native spe.c API spe)
yoke_embed(sweep-spe-native sweep_spu sweep-spu)
