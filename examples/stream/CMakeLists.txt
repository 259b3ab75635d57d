yoke_program(stream-host TARGET native OUTPUT host SOURCES host.c)
yoke_program(stream-core TARGET native OUTPUT core SOURCES core.c)
