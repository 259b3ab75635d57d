# How to compile for m33. The build and `yoke cc` both take it from here.
set(compiler arm-none-eabi-gcc)
set(packages gcc-arm-none-eabi picolibc-arm-none-eabi)
set(compile_flags -mcpu=cortex-m33 -mthumb -mfloat-abi=soft --specs=picolibc.specs
    -ffunction-sections -fdata-sections -DYOKE_PORT_COHERENT)
# The linker searches the folder that holds libyoke.a and this folder's scripts.
set(link_flags -nostartfiles -Tm33.ld -Wl,--gc-sections)
# After the program's own objects. The C library and Yoke call each other.
set(libraries -Wl,--start-group -lyoke -lc -Wl,--end-group)
# The same processor, for clang-tidy.
set(clang_flags --target=arm-none-eabi -mcpu=cortex-m33 -mthumb)
