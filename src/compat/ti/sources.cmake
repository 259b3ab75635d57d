# The sources that the packages syslink, ipc3 and bios share; ti.h explains the folders.
yoke_glob(ti_ipc_sources "${CMAKE_CURRENT_LIST_DIR}/ipc/*.c")
yoke_glob(ti_common_sources "${CMAKE_CURRENT_LIST_DIR}/common/*.c")
yoke_glob(ti_bios_sources "${CMAKE_CURRENT_LIST_DIR}/bios/*.c")
set(ti_include "-I${PROJECT_BINARY_DIR}/include/yoke-ti")
