# Language level, optimisation and warnings for every target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Wno-missing-field-initializers)
# Not -ffast-math: NaN samples must stay detectable, and error bounds assume the written order of operations.
# core/math/generic.h says why the compiler may not fuse a product and a sum.
add_compile_options(-fno-math-errno -fno-trapping-math -ffp-contract=off -fno-semantic-interposition)

# Packing a Vec3's fields into one register reloads them across two stores, which stalls until both have retired.
add_compile_options(-fno-tree-slp-vectorize)
if(NACRE_WERROR)
  add_compile_options(-Werror)
  # GCC's optimiser raises these falsely inside the standard library, depending on the version and the processor.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    foreach(warning array-bounds dangling-pointer free-nonheap-object maybe-uninitialized restrict stringop-overflow stringop-overread)
      add_compile_options(-Wno-error=${warning})
    endforeach()
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # Every "text" + std::string raises these.
    add_compile_options(-Wno-array-bounds -Wno-restrict -Wno-stringop-overflow)
  endif()
endif()
if(NACRE_NATIVE)
  add_compile_options(-march=native)
endif()
if(NACRE_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
