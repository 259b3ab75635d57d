# The task scheduler. It replaces weak functions of libyoke, so it must come before that in a link: a vendor
# interface that has tasks compiles these sources into its own library, and passes these options to yoke_package().
function(yoke_task_scheduler target sources_result link_options_result)
    file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/tasks/*.c")
    set(link_options "")
    if(NOT target IN_LIST YOKE_ALL_FIRMWARE_TARGETS)
        list(APPEND sources "${PROJECT_SOURCE_DIR}/src/tasks/linux/calls.c")
        set(wrapped memcpy memmove memset puts fflush sched_yield printf nanosleep usleep sleep)
        list(JOIN wrapped ",--wrap=" wrapped)
        set(link_options -Wl,--undefined=__wrap_memcpy,--wrap=${wrapped})
    endif()
    set(${sources_result} ${sources} PARENT_SCOPE)
    set(${link_options_result} ${link_options} PARENT_SCOPE)
endfunction()
