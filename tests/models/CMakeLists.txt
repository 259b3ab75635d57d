# Each NAME.pml is a Spin model; parts/ holds what several of them include.
file(GLOB models CONFIGURE_DEPENDS *.pml)
foreach(model IN LISTS models)
    cmake_path(GET model STEM name)
    add_test(NAME models.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" "${model}")
endforeach()
