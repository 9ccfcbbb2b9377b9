file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/(plugins|fuzz|released)/")
add_executable(nacre_tests EXCLUDE_FROM_ALL ${test_sources})
target_link_libraries(nacre_tests PRIVATE nacre doctest::doctest fmt::fmt TBB::tbb nlohmann_json::nlohmann_json ZLIB::ZLIB draco meshoptimizer)
target_compile_definitions(nacre_tests PRIVATE
    NACRE_SOURCE="${PROJECT_SOURCE_DIR}" NACRE_PROGRAM="$<TARGET_FILE:nacre_cli>"
    NACRE_PLUGINS="$<TARGET_FILE_DIR:velvet>" NACRE_HAS_OPENVDB=$<TARGET_EXISTS:OpenVDB::openvdb> DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
if(NACRE_LEVELS)
  # The tests hand packs to the library, so they need the one that has their own width, whatever the processor.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/baseline)
  file(CREATE_LINK ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libnacre.so ${CMAKE_CURRENT_BINARY_DIR}/baseline/libnacre.so SYMBOLIC)
  set_target_properties(nacre_tests PROPERTIES BUILD_RPATH ${CMAKE_CURRENT_BINARY_DIR}/baseline)
endif()
# The time goes into the library, so optimising the tests further only slows the build.
target_compile_options(nacre_tests PRIVATE -O1)
target_precompile_headers(nacre_tests PRIVATE ${NACRE_PRECOMPILED_HEADERS} <doctest/doctest.h>)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

foreach(source ../examples/velvet/velvet.cpp ../examples/schlick/schlick.cpp ../examples/grating/grating.cpp ../examples/glints/glints.cpp ../examples/path_tracer/path_tracer.cpp plugins/colours.cpp plugins/lamp.cpp plugins/mistakes.cpp plugins/researcher.cpp plugins/silhouette.cpp)
    cmake_path(GET source STEM plugin)
    nacre_add_plugin(${plugin} EXCLUDE_FROM_ALL ${source})
    add_dependencies(nacre_tests ${plugin})
endforeach()
file(GLOB released_sources CONFIGURE_DEPENDS released/plugins/*.cpp)
nacre_add_plugin(released EXCLUDE_FROM_ALL ${released_sources})
add_executable(released_program EXCLUDE_FROM_ALL released/program/furnace.cpp)
target_link_libraries(released_program PRIVATE nacre)
target_compile_definitions(nacre_tests PRIVATE NACRE_RELEASED_PROGRAM="$<TARGET_FILE:released_program>")
add_dependencies(nacre_tests nacre_cli released released_program)
add_test(NAME nacre_tests COMMAND nacre_tests)

add_executable(nacre_fuzz EXCLUDE_FROM_ALL fuzz/parsers.cpp support/folder.cpp support/gltf_files.cpp support/measured_files.cpp support/specimens.cpp)
target_link_libraries(nacre_fuzz PRIVATE nacre fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(nacre_fuzz PRIVATE NACRE_SOURCE="${PROJECT_SOURCE_DIR}")
if(NACRE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # Only the readers report their coverage: it would slow the path loop down several times.
  target_compile_options(nacre_io PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(nacre_fuzz PRIVATE -fsanitize=fuzzer)
endif()
