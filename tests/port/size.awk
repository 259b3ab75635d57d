# Adds up the input sections of a GNU ld map. See size.sh.

function number(hexadecimal,    value, i) {
    for (i = 3; i <= length(hexadecimal); i++)
        value = value * 16 + index("0123456789abcdef", substr(hexadecimal, i, 1)) - 1
    return value
}

function part_of(file) {
    if (file ~ /libyoke\.a\(src_port_bare/ || file ~ /libyoke\.a\(src_port_.*_start/)
        return "start-up and console"
    if (file ~ /libyoke\.a\(src_port/)
        return "port"
    if (file ~ /libyoke\.a\(/)
        return "library"
    return file ~ /\.a\(/ ? "C library" : "program"
}

function count(section, size, file,    part, is_code) {
    part = part_of(file)
    is_code = section ~ /^\.(text|rodata|yoke\.start|init_array|fini_array)/
    if (is_code && part == "library")
        every_function += size
    if (!kept)
        return
    if (section ~ /^\.text\.(malloc|sbrk)$/)
        has_malloc = 1
    if (is_code || section ~ /^\.t?data/)
        flash[part] += size
    if (section ~ /^\.t?(data|bss)/)
        ram[part] += size
    if (is_code && part == "library" && size > 0) {
        code += size
        functions = functions sprintf("%6d  %s\n", size, section)
    }
}

/^Linker script and memory map/ { kept = 1 }

# A long section name has a line to itself.
/^ \.[^ ]+$/ { name = $1; next }
name != "" { $0 = " " name " " $0; name = "" }
/^ \./ && $2 ~ /^0x/ && $3 ~ /^0x/ { count($1, number($3), $0) }

END {
    printf "%-30s %6s %6s\n", "Cortex-M33, -Os, in bytes", "flash", "RAM"
    parts = split("library,port,start-up and console,C library,program", names, ",")
    for (i = 1; i <= parts; i++) {
        printf "%-30s %6d %6d\n", names[i], flash[names[i]], ram[names[i]]
        all_flash += flash[names[i]]
        all_ram += ram[names[i]]
    }
    printf "%-30s %6d %6d\n\n", "all, without stack and padding", all_flash, all_ram
    printf "The library's code and constants: %d; the target of %d is %s\n", code, target, (code > target ? "missed" : "met")
    printf "With every function of the same modules: %d\n", every_function
    if (code > limit) {
        printf "FAILED: the library has grown past %d\n", limit
        fflush()
        printf "%s", functions | "sort -rn"
    }
    if (code == 0)
        print "FAILED: the map shows no library"
    if (has_malloc)
        print "FAILED: malloc is linked"
    exit code > limit || code == 0 || has_malloc
}
