# From Python 3.12 on, the module of ./dev package keeps to the stable interface.
if(NACRE_STABLE_ABI)
  set(stable_interface Development.SABIModule)
endif()
find_package(Python 3.10 COMPONENTS Interpreter Development.Module ${stable_interface})
if(NOT Python_FOUND)
  message(FATAL_ERROR "Nacre's module needs Python 3.10 or later, with its headers. On Debian: apt-get install python3-dev")
endif()
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(nacre_python NB_STATIC STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
get_target_property(nanobind_library nacre_python LINK_LIBRARIES)
list(FILTER nanobind_library INCLUDE REGEX "^nanobind")
target_compile_options(${nanobind_library} PRIVATE -w)
target_link_libraries(nacre_python PRIVATE nacre_commands)
set(package ${PROJECT_BINARY_DIR}/python/nacre)
set_target_properties(nacre_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH "$ORIGIN/lib" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
add_dependencies(nacre_python nacre_cli)

if(SKBUILD)
  install(TARGETS nacre_python LIBRARY DESTINATION .)
  return()
endif()

# Links give the build folder the layout of an installed package.
set_target_properties(nacre_python ${nanobind_library} PROPERTIES EXCLUDE_FROM_ALL ON)
file(GLOB files CONFIGURE_DEPENDS nacre/*.py*)
file(MAKE_DIRECTORY ${package})
foreach(file ${files} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
