# Plugins and a program as they were written against the first release. They are never edited to follow a change:
# tests/system/install.sh builds them against an installed copy, and ./dev test runs them.
cmake_minimum_required(VERSION 3.25)
project(Released CXX)
find_package(Nacre REQUIRED)

file(GLOB plugin_sources plugins/*.cpp)
nacre_add_plugin(released ${plugin_sources})
add_executable(released_program program/furnace.cpp)
target_link_libraries(released_program PRIVATE Nacre::nacre)
