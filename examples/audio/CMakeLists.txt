pkg_check_modules(SNDFILE IMPORTED_TARGET sndfile)
if(NOT SNDFILE_FOUND)
    message(FATAL_ERROR "The audio example needs the package libsndfile1-dev.")
endif()

configure_file(yoke.yaml yoke.yaml COPYONLY)
configure_file(firmware.yaml firmware.yaml COPYONLY)

yoke_program(audio-host TARGET native OUTPUT host SOURCES host.c wav.c report.c arithmetic.c
             LIBRARIES PkgConfig::SNDFILE m)
yoke_program(audio-filter TARGET native OUTPUT filter SOURCES filter.c stage.c arithmetic.c)
yoke_program(audio-meter TARGET native OUTPUT meter SOURCES meter.c stage.c arithmetic.c)
add_custom_target(demo)
add_dependencies(demo yoke-cli audio-host audio-filter audio-meter)

yoke_program(audio-filter-rv32 TARGET rv32 OUTPUT filter.elf SOURCES filter.c stage.c arithmetic.c OPTIONS -O2)
yoke_program(audio-meter-m33 TARGET m33 OUTPUT meter.elf SOURCES meter.c stage.c arithmetic.c OPTIONS -O2)
if(TARGET audio-filter-rv32 AND TARGET audio-meter-m33)
    add_custom_target(demo-firmware)
    add_dependencies(demo-firmware yoke-cli audio-host audio-filter-rv32 audio-meter-m33)
endif()
