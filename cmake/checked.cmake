# The checked form of the native libraries, which `yoke cc --instrument` links: the same sources with real cache
# calls and the compiler's hooks, in lib/yoke/checked/. docs/caches.md explains it.

set(YOKE_HOOKS -fsanitize=thread -Wno-tsan -fno-builtin -U_FORTIFY_SOURCE)

# For the library's own code, and the supervisor's.
function(yoke_configure_checked name)
    target_compile_options(${name} PRIVATE ${YOKE_HOOKS} -DYOKE_CHECKED "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/="
                           "-include${PROJECT_SOURCE_DIR}/src/model/library_hooks.h")
endfunction()

# What `yoke cc --instrument` adds. The specs give the hooks to the compiler alone: on gcc's own command line they
# would also link the sanitizer's library. The coverage hook feeds the modelled instruction cache. The last option
# keeps gcc from making constants of static tables that are never written, since reads of constants get no hook.
function(yoke_write_instrument_recipe)
    list(JOIN YOKE_HOOKS " " hooks)
    string(APPEND hooks " -fsanitize-coverage=trace-pc -fno-ipa-reference-addressable")
    yoke_publish(lib/yoke/checked/hooks.specs "*cc1:\n+ ${hooks}\n\n")
    set(recipe "")
    yoke_add_to_recipe(compile -g --specs=@/lib/yoke/checked/hooks.specs -U_FORTIFY_SOURCE
                       -include @/include/yoke/instrument.h)
    yoke_add_to_recipe(archive @/lib/yoke/checked/libyoke.a)
    yoke_add_to_recipe(link -L@/lib/yoke/checked)
    yoke_publish(lib/yoke/native/instrument.option "${recipe}")
endfunction()
