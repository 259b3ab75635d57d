# How to compile for rv32. The build and `yoke cc` both take it from here.
set(compiler riscv64-unknown-elf-gcc)
set(packages gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf)
set(compile_flags -march=rv32imac -misa-spec=2.2 -mabi=ilp32 --specs=picolibc.specs
    -ffunction-sections -fdata-sections -DYOKE_PORT_COHERENT)
# The linker searches the folder that holds libyoke.a and this folder's scripts.
set(link_flags -nostartfiles -Trv32.ld -Wl,--gc-sections)
# After the program's own objects. The C library and Yoke call each other.
set(libraries -Wl,--start-group -lyoke -lc -Wl,--end-group)
# The same processor, for clang-tidy.
set(clang_flags --target=riscv32-unknown-elf -march=rv32imac)
