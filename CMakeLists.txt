cmake_minimum_required(VERSION 3.25)
project(Nacre VERSION 0.1.0 DESCRIPTION "A physically based path tracer" LANGUAGES CXX)

option(NACRE_NATIVE "Tune for the processor of this machine" ON)
set(NACRE_LEVELS x86-64-v3 x86-64-v4 CACHE STRING "Newer processors for which a portable build carries code too")
if(NACRE_NATIVE OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(NACRE_LEVELS "")
endif()
option(NACRE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(NACRE_WERROR "Treat warnings as errors" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

nacre_layer(core PER_LEVEL LIBRARIES embree TBB::tbb xxhash)
nacre_layer(bsdf PER_LEVEL ABOVE core LIBRARIES TBB::tbb)
nacre_layer(lights PER_LEVEL ABOVE bsdf)
nacre_layer(integrators PER_LEVEL ABOVE lights LIBRARIES TBB::tbb)
nacre_layer(io ABOVE core
  LIBRARIES OpenImageIO::OpenImageIO pugixml::pugixml WebP::webp ZLIB::ZLIB xxhash draco meshoptimizer
            nlohmann_json::nlohmann_json)
nacre_layer(app ABOVE integrators io EXCLUDE "/app/cli/" 
    LIBRARIES TBB::tbb nlohmann_json::nlohmann_json httplib::httplib ${CMAKE_DL_LIBS})
# Makes NAME.inc, which holds the file as a string literal.
function(embed name file)
  file(READ ${file} text)
  file(CONFIGURE OUTPUT generated/${name}.inc CONTENT "R\"text(@text@)text\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endfunction()
foreach(folder bsdf compare watch)
  embed(${folder}_page app/${folder}/page.html)
endforeach()
embed(material-ball scenes/material-ball.xml)
target_include_directories(nacre_app PRIVATE ${PROJECT_BINARY_DIR}/generated)
set_source_files_properties(app/version.cpp PROPERTIES
  COMPILE_DEFINITIONS "NACRE_VERSION=\"${PROJECT_VERSION}\";NACRE_NATIVE=$<BOOL:${NACRE_NATIVE}>;NACRE_COMPILER=\"${CMAKE_CXX_COMPILER}\""
  SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(app/features.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "NACRE_LIBRARIES=\"Embree ${embree_VERSION}, TBB ${TBB_VERSION}, OpenImageIO ${OpenImageIO_VERSION}\";\
NACRE_DENOISER_TEXT=\"$<IF:$<BOOL:${OpenImageDenoise_FOUND}>,Open Image Denoise ${OpenImageDenoise_VERSION},none>\";\
NACRE_OPENVDB_TEXT=\"$<IF:$<TARGET_EXISTS:OpenVDB::openvdb>,yes,no>\"")
if(OpenImageDenoise_FOUND)
  target_link_libraries(nacre_app PRIVATE OpenImageDenoise)
  target_compile_definitions(nacre_app PRIVATE NACRE_DENOISER)
endif()

if(TARGET OpenVDB::openvdb)
  target_link_libraries(nacre_io PRIVATE OpenVDB::openvdb TBB::tbb)
  set_source_files_properties(io/volume/vdb.cpp PROPERTIES COMPILE_DEFINITIONS NACRE_OPENVDB SKIP_PRECOMPILE_HEADERS ON)
endif()

# One shared library: a linker drops self-registering plugins from a static one.
function(add_nacre_library suffix)
  add_library(nacre${suffix} SHARED)
  target_link_libraries(nacre${suffix} PRIVATE
    nacre_core${suffix} nacre_bsdf${suffix} nacre_lights${suffix} nacre_integrators${suffix} nacre_io nacre_app)
  target_link_options(nacre${suffix} PRIVATE LINKER:-Bsymbolic-functions)
  if(NOT NACRE_SANITIZE)  # Clang leaves the sanitizers' runtime to the program.
    target_link_options(nacre${suffix} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()
add_nacre_library("")
target_include_directories(nacre INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
# conda's linker looks for a library's own libraries only under its sysroot, unless it is told where they are.
cmake_path(GET XXHASH_LIBRARY PARENT_PATH library_folder)
target_link_options(nacre INTERFACE LINKER:-rpath-link,${library_folder})

file(GLOB cli_sources CONFIGURE_DEPENDS app/cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main.cpp$")
# Python's keywords go through these too.
add_library(nacre_commands OBJECT ${cli_sources})
target_link_libraries(nacre_commands PUBLIC nacre CLI11::CLI11 fmt::fmt)
target_precompile_headers(nacre_commands PRIVATE <CLI/CLI.hpp>)
add_executable(nacre_cli app/cli/main.cpp)
target_link_libraries(nacre_cli PRIVATE nacre_commands)
set_target_properties(nacre_cli PROPERTIES OUTPUT_NAME nacre)
# Parsing arguments takes no time; optimising the parser does.
set_property(TARGET nacre_commands nacre_cli APPEND PROPERTY COMPILE_OPTIONS -O0)

# From glibc 2.33 on, the loader takes the library from the folder of the best level that the processor has.
foreach(level ${NACRE_LEVELS})
  add_nacre_library(_${level})
  set_target_properties(nacre_${level} PROPERTIES
    OUTPUT_NAME nacre LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/glibc-hwcaps/${level})
  add_dependencies(nacre_cli nacre_${level})
endforeach()

add_library(Nacre::nacre ALIAS nacre)
include(cmake/Plugin.cmake)
include(cmake/Package.cmake)

if(SKBUILD OR nanobind_DIR)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
