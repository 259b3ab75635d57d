# The headers that the packages syslink, ipc3 and bios share.
yoke_headers(include yoke-ti)
