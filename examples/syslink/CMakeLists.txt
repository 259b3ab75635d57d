yoke_program(syslink-example-host TARGET native SOURCES host.c API syslink OUTPUT host)
yoke_program(syslink-example-dsp TARGET native SOURCES dsp.c API bios OUTPUT dsp)
configure_file(yoke.yaml . COPYONLY)
