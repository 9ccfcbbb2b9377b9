# What ./dev installs when micromamba, mamba or conda is on PATH. Otherwise it installs tools/debian-packages.txt.
name: nacre
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=15
  - cmake>=3.25
  - ninja
  - ccache
  - clang-format-19  # the version that Debian has too, since versions format differently
  - clang-tools=22
  - clang-22  # the headers that clang-tidy needs
  - embree=4.4
  - tbb-devel
  - libopenimageio=3.1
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
  - python=3.12  # the bindings need one that loads this compiler's C++ library
