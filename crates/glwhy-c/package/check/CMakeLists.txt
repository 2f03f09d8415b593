# The programs that `cargo xtask dist --windows --check` builds from the unpacked archive.
cmake_minimum_required(VERSION 3.21)
project(check C)

find_package(glwhy REQUIRED)
# With a generator expression, Visual Studio adds no folder for the configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/bin>")
link_libraries(opengl32 gdi32 user32)

add_executable(triangle "${glwhy_DIR}/../../../share/doc/glwhy/examples/triangle-wgl.c")

add_executable(shared wrapped.c)
target_link_libraries(shared PRIVATE glwhy::glwhy)
add_custom_command(TARGET shared POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:glwhy::glwhy>" "$<TARGET_FILE_DIR:shared>" VERBATIM)

add_executable(static wrapped.c)
target_link_libraries(static PRIVATE glwhy::static)
