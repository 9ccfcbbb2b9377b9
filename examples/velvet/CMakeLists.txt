cmake_minimum_required(VERSION 3.25)
project(Velvet CXX)

find_package(Nacre REQUIRED)
nacre_add_plugin(velvet velvet.cpp)
