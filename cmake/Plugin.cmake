# nacre_add_plugin(NAME SOURCES...) builds libNAME.so, for nacre's --plugin.
function(nacre_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE Nacre::nacre)
  # A plugin's code runs for every ray, so it is optimised unless a build type says otherwise.
  if(NOT CMAKE_BUILD_TYPE)
    target_compile_options(${name} PRIVATE -O3)
  endif()
  target_compile_options(${name} PRIVATE -fno-math-errno)
endfunction()
