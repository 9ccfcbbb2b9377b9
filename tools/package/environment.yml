# What ./dev package builds with. It has no OpenImageIO, since conda-forge's brings video codecs under the GPL:
# openimageio.sh builds one with only the formats of textures.
name: nacre-package
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=15
  - sysroot_linux-64=2.28  # the oldest glibc on which the package runs
  - cmake>=3.25
  - ninja
  - ccache
  - patchelf
  - python=3.12
  - embree=4.4
  - tbb-devel
  - libopencolorio
  - libwebp-base
  - pugixml
  - doctest
  - cli11
  - fmt
  - nlohmann_json
  - xxhash
  - zlib
  - cpp-httplib
  - openvdb
  - draco
  - meshoptimizer
  - openimagedenoise
  # OpenImageIO needs these.
  - openexr
  - libpng
  - libjpeg-turbo
  - libtiff
  - giflib
  - tsl_robin_map
