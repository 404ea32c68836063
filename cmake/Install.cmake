# What `cmake --install` puts in a prefix. All paths in it are relative, so it can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(carried_dir ${CMAKE_INSTALL_LIBDIR}/starquake)
set(licence_dir ${CMAKE_INSTALL_DOCDIR}/licences)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/starquake)

# Installs a shared library under the name that programs ask for, without its own search path.
function(starquake_carry library)
  file(REAL_PATH ${library} file)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${file} is no shared library")
  endif()
  set(soname ${CMAKE_MATCH_1})
  set(copy ${PROJECT_BINARY_DIR}/carried/${soname})
  configure_file(${file} ${copy} COPYONLY)
  file(RPATH_REMOVE FILE ${copy})
  if(SKBUILD)
    execute_process(COMMAND ${CMAKE_STRIP} --strip-debug ${copy})
  endif()
  install(FILES ${copy} DESTINATION ${carried_dir})
endfunction()

# The StarPU that the scripts built lives in a cache, so it comes along, with the CUDA runtime. A
# user's own stays where it is.
if(EXISTS ${StarPU_PREFIX}/complete AND EXISTS ${StarPU_PREFIX}/COPYING.LGPL)
  starquake_carry(${StarPU_LIBDIR}/libstarpu-1.4.so)
  if(starquake_has_mpi)
    starquake_carry(${StarPU_LIBDIR}/libstarpumpi-1.4.so)
  endif()
  install(FILES ${StarPU_PREFIX}/COPYING.LGPL DESTINATION ${licence_dir} RENAME StarPU.txt)
  install(FILES scripts/lib/starpu.sh DESTINATION ${licence_dir} RENAME StarPU-recipe.sh)
  install(DIRECTORY scripts/lib/starpu-patches DESTINATION ${licence_dir})
  if(starpu_has_cuda)
    find_package(CUDAToolkit REQUIRED)
    starquake_carry(${CUDA_cudart_LIBRARY})
    cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
    file(GLOB terms ${toolkit}/EULA.txt ${toolkit}/*/*cuda_runtime*/licenses/License.txt
                    /usr/share/doc/*cudart*/copyright)
    if(terms)
      list(GET terms 0 terms)
      install(FILES ${terms} DESTINATION ${licence_dir} RENAME CUDA.txt)
    endif()
  endif()
  install(FILES /usr/share/doc/libkissfft-dev/copyright DESTINATION ${licence_dir}
          RENAME KISS-FFT.txt OPTIONAL)
  install(FILES /usr/share/doc/libcereal-dev/copyright DESTINATION ${licence_dir} RENAME cereal.txt OPTIONAL)
  install(FILES /usr/share/doc/libeigen3-dev/copyright DESTINATION ${licence_dir} RENAME Eigen.txt OPTIONAL)
  install(FILES cmake/carried.txt DESTINATION ${licence_dir} RENAME README.txt)
  # An MPI from a module, for one, is found where it was at build time.
  set(outside)
  foreach(library IN LISTS MPI_CXX_LIBRARIES)
    cmake_path(GET library PARENT_PATH folder)
    if(NOT folder MATCHES "^/usr/lib")
      list(APPEND outside ${folder})
    endif()
  endforeach()
  set(starquake_carries_starpu ON)
  file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET starquake PROPERTY INSTALL_RPATH $ORIGIN/${from_bin}/starquake ${outside})
  set_property(TARGET starquake_library PROPERTY INSTALL_RPATH $ORIGIN/starquake ${outside})
else()
  set_property(TARGET starquake starquake_library PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
endif()

install(TARGETS starquake)
install(FILES LICENSE TYPE DOC RENAME copyright)
if(SKBUILD)
  return()  # the Python package needs no more
endif()
install(TARGETS starquake_library EXPORT starquake INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES api/include/starquake.hpp TYPE INCLUDE)
install(EXPORT starquake NAMESPACE starquake:: DESTINATION ${package_dir} FILE starquake-config.cmake)
write_basic_package_version_file(starquake-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/starquake-config-version.cmake DESTINATION ${package_dir})

install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/starquake)
install(DIRECTORY docs TYPE DOC)
install(FILES CHANGELOG.md README.md TYPE DOC)
install(FILES app/completion.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME starquake)

# The man page is made from the program's own help.
set(shipped starquake starquake_library)
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT starquake.1
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/lib/man-page $<TARGET_FILE:starquake> starquake.1
    DEPENDS starquake scripts/lib/man-page app/starquake.1.in VERBATIM)
  list(APPEND shipped ${PROJECT_BINARY_DIR}/starquake.1)
  install(FILES ${PROJECT_BINARY_DIR}/starquake.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
add_custom_target(shipped ALL DEPENDS ${shipped})
