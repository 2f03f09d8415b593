# cmake -S . -B build -DCMAKE_PREFIX_PATH=/where/glwhy/is/unpacked && cmake --build build && build/triangle
cmake_minimum_required(VERSION 3.18)
project(triangle C CXX)

# glwhy finds source lines through debug info.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Debug)
endif()
set(GLWHY_TARGET glwhy::glwhy CACHE STRING "glwhy::glwhy or glwhy::static")

find_package(glwhy 0.1 REQUIRED)
find_package(glfw3 REQUIRED)
find_program(GLAD glad REQUIRED) # glad 2

add_custom_command(
  OUTPUT glad/src/gl.c glad/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api=gl:core=3.3 --extensions=GL_KHR_debug --out-path=glad c)

add_executable(triangle main.cpp glad/src/gl.c)
target_compile_features(triangle PRIVATE cxx_std_11)
target_include_directories(triangle PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/glad/include)
target_link_libraries(triangle PRIVATE ${GLWHY_TARGET} glfw)
