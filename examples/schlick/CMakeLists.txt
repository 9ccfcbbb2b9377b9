cmake_minimum_required(VERSION 3.25)
project(Schlick CXX)

find_package(Nacre REQUIRED)
nacre_add_plugin(schlick schlick.cpp)
