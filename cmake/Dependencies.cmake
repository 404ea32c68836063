# Finds the libraries, and sets starquake_has_cuda and starquake_has_mpi.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_path(kissfft_headers kissfft/kissfft.hh REQUIRED)
find_library(segyio_library segyio REQUIRED)
find_path(segyio_headers segyio/segy.h REQUIRED)
find_library(svm_library svm REQUIRED)
find_path(svm_headers svm.h PATH_SUFFIXES libsvm REQUIRED)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)
pkg_check_modules(mseed REQUIRED IMPORTED_TARGET mseed<3)
pkg_check_modules(netCDF REQUIRED IMPORTED_TARGET netcdf)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy>=1)

# Without one of the user's, StarPU comes from the cache that the scripts use.
pkg_check_modules(StarPU IMPORTED_TARGET starpu-1.4)
if(NOT StarPU_FOUND)
  set(without_cuda)
  if(NOT STARQUAKE_CUDA)
    set(without_cuda STARQUAKE_CUDA=0)
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -E env ${without_cuda} ${PROJECT_SOURCE_DIR}/scripts/starpu
                  OUTPUT_VARIABLE built_starpu OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "StarPU 1.4 was not found, and could not be built. Add the folder of your "
                        "starpu-1.4.pc to PKG_CONFIG_PATH.")
  endif()
  list(PREPEND CMAKE_PREFIX_PATH ${built_starpu})
  pkg_check_modules(StarPU REQUIRED IMPORTED_TARGET starpu-1.4)
endif()

include(CheckCXXSymbolExists)
include(CheckLanguage)
set(CMAKE_REQUIRED_INCLUDES ${StarPU_INCLUDE_DIRS})
check_cxx_symbol_exists(STARPU_USE_CUDA starpu_config.h starpu_has_cuda)
unset(CMAKE_REQUIRED_INCLUDES)

set(starquake_has_cuda OFF)
if(STARQUAKE_CUDA AND starpu_has_cuda)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(starquake_has_cuda ON)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      # Machine code for Ampere, Ada and Hopper; the driver compiles the rest when it starts.
      set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90)
    endif()
    set(CMAKE_CUDA_STANDARD 17)  # what Debian's nvcc accepts
    set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)  # the same one as StarPU's
    enable_language(CUDA)
    find_package(CUDAToolkit 11.8 REQUIRED)
  endif()
endif()
set(starquake_has_mpi OFF)
if(STARQUAKE_MPI)
  pkg_check_modules(StarPUMPI IMPORTED_TARGET starpumpi-1.4)
  if(StarPUMPI_FOUND)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI COMPONENTS CXX)
    set(starquake_has_mpi ${MPI_CXX_FOUND})
  endif()
endif()

message(STATUS "starquake: StarPU ${StarPU_VERSION} in ${StarPU_PREFIX}, "
               "CUDA ${starquake_has_cuda}, MPI ${starquake_has_mpi}")
