# The libraries, from conda-forge or Debian alike.

find_package(embree REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenImageIO REQUIRED)
# Debian's names OpenCV's headers, which it does not install and Nacre does not need.
get_target_property(folders OpenImageIO::OpenImageIO INTERFACE_INCLUDE_DIRECTORIES)
list(FILTER folders EXCLUDE REGEX opencv)
set_target_properties(OpenImageIO::OpenImageIO PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(doctest REQUIRED)
find_package(NLopt REQUIRED)
# Debian does not have it.
find_package(OpenImageDenoise QUIET)

# Debian's has only a pkg-config file.
find_package(httplib QUIET)
if(NOT httplib_FOUND)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(cpp_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
    add_library(httplib::httplib ALIAS PkgConfig::cpp_httplib)
endif()

# These ship no CMake package, or none on Debian.
function(import_library target name header)
  string(TOUPPER ${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${prefix}_LIBRARY ${name} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION ${${prefix}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${prefix}_INCLUDE_DIR})
endfunction()
import_library(xxhash xxhash xxhash.h)
import_library(WebP::webp webp webp/decode.h)

# A build without it refuses .vdb files by name.
find_library(OPENVDB_LIBRARY openvdb)
if(OPENVDB_LIBRARY)
  import_library(OpenVDB::openvdb openvdb openvdb/openvdb.h)
endif()
