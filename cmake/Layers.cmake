# nacre_layer(FOLDER [ABOVE layers...] [LIBRARIES targets...] [EXCLUDE regex])
#
# Compiles every source under FOLDER. The project's root is on no layer's include path. Each layer instead offers a
# folder holding one link to itself, so an include that points up the stack does not compile.
function(nacre_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "EXCLUDE" "ABOVE;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(layer_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${layer_EXCLUDE})
  endif()

  set(view ${PROJECT_BINARY_DIR}/layers/${folder})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)

  add_library(nacre_${folder} OBJECT ${sources})
  target_include_directories(nacre_${folder} PUBLIC ${view})
  list(TRANSFORM layer_ABOVE PREPEND nacre_)
  target_link_libraries(nacre_${folder} PUBLIC ${layer_ABOVE} PRIVATE fmt::fmt ${layer_LIBRARIES})
  target_precompile_headers(nacre_${folder} PRIVATE ${NACRE_PRECOMPILED_HEADERS})
endfunction()

set(NACRE_PRECOMPILED_HEADERS
  <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional> <span> <string>
  <unordered_map> <variant> <vector> <fmt/format.h>)
