cmake_minimum_required(VERSION 3.25)
project(Grating CXX)

find_package(Nacre REQUIRED)
nacre_add_plugin(grating grating.cpp)
