# The libraries, from conda-forge or Debian alike. All that are missing are named at once, with their Debian packages.
set(missing "")
macro(need_package name debian)
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing ${debian})
  endif()
endmacro()

# These ship no CMake package, or none on Debian.
function(import_library target name header)
  string(TOUPPER ${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header})
  find_library(${prefix}_LIBRARY ${name})
  if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
    set(missing ${missing} ${ARGN} PARENT_SCOPE)
    return()
  endif()
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION ${${prefix}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${prefix}_INCLUDE_DIR})
endfunction()

need_package(embree libembree-dev)
need_package(TBB libtbb-dev)
need_package(fmt libfmt-dev)
need_package(OpenImageIO "libopenimageio-dev openimageio-tools")
need_package(pugixml libpugixml-dev)
need_package(ZLIB zlib1g-dev)
need_package(CLI11 libcli11-dev)
need_package(nlohmann_json nlohmann-json3-dev)
if(NOT SKBUILD)
  need_package(doctest doctest-dev)
endif()
import_library(xxhash xxhash xxhash.h libxxhash-dev)
import_library(WebP::webp webp webp/decode.h libwebp-dev)
import_library(draco draco draco/compression/decode.h libdraco-dev)
import_library(meshoptimizer meshoptimizer meshoptimizer.h libmeshoptimizer-dev)

# Debian's has only a pkg-config file.
find_package(httplib QUIET)
if(httplib_FOUND AND NOT HTTPLIB_IS_COMPILED)
  # The watch page is served on loopback, with neither TLS nor compression.
  set_target_properties(httplib::httplib PROPERTIES INTERFACE_COMPILE_DEFINITIONS "" INTERFACE_LINK_LIBRARIES "")
elseif(NOT httplib_FOUND)
  need_package(PkgConfig pkgconf)
  if(PkgConfig_FOUND)
    pkg_check_modules(cpp_httplib QUIET IMPORTED_TARGET cpp-httplib)
  endif()
  if(cpp_httplib_FOUND)
    add_library(httplib::httplib ALIAS PkgConfig::cpp_httplib)
  else()
    list(APPEND missing libcpp-httplib-dev)
  endif()
endif()

if(missing)
  list(JOIN missing " " packages)
  message(FATAL_ERROR "Nacre needs libraries that were not found. On Debian or Ubuntu, install them with:\n"
    "  sudo apt-get install ${packages}\n"
    "Elsewhere, create the conda environment of environment.yml, and build in that. In a checkout this does so:\n"
    "  ./dev exec python3 -m venv VENV && ./dev exec VENV/bin/pip install .")
endif()

# Debian's names OpenCV's headers, which it does not install and Nacre does not need.
get_target_property(folders OpenImageIO::OpenImageIO INTERFACE_INCLUDE_DIRECTORIES)
list(FILTER folders EXCLUDE REGEX opencv)
set_target_properties(OpenImageIO::OpenImageIO PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")

# Debian does not have it.
find_package(OpenImageDenoise QUIET)

# A build without it refuses .vdb files by name.
import_library(OpenVDB::openvdb openvdb openvdb/openvdb.h)
