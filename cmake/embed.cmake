# yoke_embed(TARGET SYMBOL IMAGE)
#
# Links an image into TARGET as `extern yoke_program SYMBOL`. IMAGE is a file, or a CMake target that builds one.
function(yoke_embed target symbol image)
    set(depends "")
    if(TARGET "${image}")
        set(depends ${image})
        get_target_property(image ${depends} YOKE_FILE)
        if(NOT image)
            set(image "$<TARGET_FILE:${depends}>")
        endif()
    else()
        cmake_path(ABSOLUTE_PATH image)
    endif()
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.${symbol}.o")
    add_custom_command(OUTPUT "${object}" COMMAND Yoke::cli embed ${symbol} "${image}" "${object}"
                       DEPENDS Yoke::cli ${depends} "${image}" COMMENT "Embedding ${symbol}" VERBATIM)
    target_sources(${target} PRIVATE "${object}")
endfunction()
