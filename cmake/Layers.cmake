# nacre_layer(FOLDER [PER_LEVEL] [ABOVE layers...] [LIBRARIES targets...] [EXCLUDE regex])
#
# Compiles every source under FOLDER. The project's root is on no layer's include path. Each layer instead offers a
# folder holding one link to itself, so an include that points up the stack does not compile. A layer that is PER_LEVEL
# is compiled again for each of NACRE_LEVELS.
function(nacre_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "PER_LEVEL" "EXCLUDE" "ABOVE;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(layer_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${layer_EXCLUDE})
  endif()

  set(view ${PROJECT_BINARY_DIR}/layers/${folder})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)

  list(TRANSFORM layer_ABOVE PREPEND nacre_)
  set(targets nacre_${folder})
  if(layer_PER_LEVEL)
    list(TRANSFORM NACRE_LEVELS PREPEND nacre_${folder}_ OUTPUT_VARIABLE variants)
    list(APPEND targets ${variants})
  endif()
  foreach(target ${targets})
    add_library(${target} OBJECT ${sources})
    target_include_directories(${target} PUBLIC ${view})
    target_link_libraries(${target} PUBLIC ${layer_ABOVE} PRIVATE fmt::fmt ${layer_LIBRARIES})
    target_precompile_headers(${target} PRIVATE ${NACRE_PRECOMPILED_HEADERS})
    if(target MATCHES "^nacre_${folder}_(.+)")
      target_compile_options(${target} PRIVATE -march=${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()

set(NACRE_PRECOMPILED_HEADERS
  <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional> <span> <string>
  <unordered_map> <variant> <vector> <fmt/format.h>)
