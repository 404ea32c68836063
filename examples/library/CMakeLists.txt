cmake_minimum_required(VERSION 3.22)
project(depths LANGUAGES CXX)

find_package(starquake 0.1 REQUIRED)

add_executable(depths depths.cpp)
target_link_libraries(depths PRIVATE starquake::starquake)
target_compile_features(depths PRIVATE cxx_std_20)
