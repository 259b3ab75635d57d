yoke_program(radar-host TARGET native OUTPUT host SOURCES host.c radar.c LIBRARIES m)
yoke_program(radar-core TARGET native OUTPUT core SOURCES core.c radar.c LIBRARIES m)
