cmake_minimum_required(VERSION 3.25)
project(PathTracer CXX)

find_package(Nacre REQUIRED)
nacre_add_plugin(path_tracer path_tracer.cpp)
