# Stands in for Microsoft's compiler on Linux: clang with MinGW's headers, and LLD, which writes PDBs.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_C_FLAGS_INIT "-gcodeview -Qunused-arguments")

execute_process(COMMAND x86_64-w64-mingw32-gcc -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
get_filename_component(libgcc_folder "${libgcc}" DIRECTORY)
# The static library wants these three from Microsoft's runtime.
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld -Wl,--pdb= "-L${libgcc_folder}"
  -Wl,-Xlink=-alternatename:__chkstk=___chkstk_ms
  -Wl,-Xlink=-alternatename:_fltused=__ImageBase
  "-Wl,-Xlink=-alternatename:??_7type_info@@6B@=__ImageBase")
set(CMAKE_C_STANDARD_LIBRARIES "-lmsvcrt -lucrtbase")
