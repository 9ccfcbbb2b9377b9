cmake_minimum_required(VERSION 3.25)
project(Glints CXX)

find_package(Nacre REQUIRED)
nacre_add_plugin(glints glints.cpp)
