# Gives the installed package's CUDA runtime a name of its own. Otherwise a PyTorch that is imported
# later would get ours, which may be older than it needs.

set(package $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
file(GLOB runtime ${package}/lib/starquake/libcudart.so*)
file(GLOB users ${package}/_core*.so ${package}/bin/starquake ${package}/lib/starquake/libstarpu*)
cmake_path(GET runtime FILENAME usual)
string(REPLACE libcudart libcudart-starquake own ${usual})

execute_process(COMMAND ${patchelf} --set-soname ${own} ${runtime} COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${runtime} ${package}/lib/starquake/${own})
execute_process(COMMAND ${patchelf} --replace-needed ${usual} ${own} ${users} COMMAND_ERROR_IS_FATAL ANY)
