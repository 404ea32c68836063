cmake_minimum_required(VERSION 3.22)

file(STRINGS support/version.hpp version_line REGEX "kVersion")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(starquake VERSION ${version} LANGUAGES CXX)

option(STARQUAKE_CUDA "Build the CUDA kernels if there is nvcc and StarPU has CUDA" ON)
option(STARQUAKE_MPI "Run on several ranks if StarPU has MPI" ON)
option(STARQUAKE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STARQUAKE_INSTALL "Add the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(STARQUAKE_WERROR "Treat warnings as errors" OFF)
option(STARQUAKE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(STARQUAKE_FUZZ "Add the libFuzzer target, which needs clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Dependencies.cmake)
include(cmake/Options.cmake)

# The pages' style and scripts, and the starter case, are compiled in.
file(READ report/page.css page_style)
file(READ report/timeline.js timeline_script)
file(READ report/animation.js animation_script)
file(READ examples/starter.toml starter_case)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  examples/starter.toml report/animation.js report/page.css report/timeline.js)
configure_file(app/starter.cpp.in starter.cpp @ONLY)
configure_file(report/assets.cpp.in assets.cpp @ONLY)

# Sets `sources` to the C++ files of those folders.
macro(starquake_sources_in)
  set(sources ${ARGN})
  list(TRANSFORM sources APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${sources})
endmacro()

# What reads and writes files. It needs no StarPU, so a fuzzer can build it alone.
starquake_sources_in(formats scenario support)
add_library(starquake_files STATIC ${sources})
target_include_directories(starquake_files PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(starquake_files SYSTEM PUBLIC ${segyio_headers} ${kissfft_headers})
target_link_libraries(starquake_files PUBLIC
  starquake_options PkgConfig::GeographicLib PkgConfig::ICU PkgConfig::mseed PkgConfig::netCDF
  PkgConfig::PROJ PkgConfig::pugixml ${segyio_library} PkgConfig::UDUNITS Boost::headers fmt::fmt
  nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus Threads::Threads)

set(equations acoustic elastic heat)
list(TRANSFORM equations REPLACE ".+" "codelets/kernels/\\0_cpu.cpp" OUTPUT_VARIABLE cpu_kernels)
list(TRANSFORM equations REPLACE ".+" "codelets/kernels/\\0_cuda.cu" OUTPUT_VARIABLE cuda_kernels)

starquake_sources_in(codelets energy mesh report runtime schedulers solver studies traces)
list(REMOVE_ITEM sources runtime/mpi_ranks.cpp)
add_library(starquake_core STATIC ${sources} ${PROJECT_BINARY_DIR}/assets.cpp
  api/computation.cpp api/planned.cpp codelets/kernels/cpu.cpp ${cpu_kernels})
target_link_libraries(starquake_core PUBLIC
  starquake_files PkgConfig::StarPU PkgConfig::hwloc PkgConfig::Highway ${svm_library} ${CMAKE_DL_LIBS})
target_include_directories(starquake_core SYSTEM PRIVATE ${svm_headers})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC would keep a pointer for each of the stencil's 40 streams, and spill them all.
  set_source_files_properties(${cpu_kernels} PROPERTIES COMPILE_OPTIONS -fno-ivopts)
endif()
if(STARQUAKE_SANITIZE)
  # Checks on each reference and local would keep the kernels' vectors in memory, and one file then
  # takes many minutes to compile. Their loads and stores are still checked.
  set_property(SOURCE ${cpu_kernels} APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)
endif()
if(starquake_has_cuda)
  target_sources(starquake_core PRIVATE codelets/kernels/cuda.cu ${cuda_kernels})
  target_link_libraries(starquake_core PUBLIC CUDA::cudart)
endif()

if(starquake_has_mpi)
  target_sources(starquake_core PRIVATE runtime/mpi_ranks.cpp)
  target_link_libraries(starquake_core PUBLIC PkgConfig::StarPUMPI MPI::MPI_CXX)
endif()

# The public library. It shows only what its header declares.
add_library(starquake_library SHARED api/recipe.cpp api/starquake.cpp)
add_library(starquake::starquake ALIAS starquake_library)
set_target_properties(starquake_library PROPERTIES
  OUTPUT_NAME starquake EXPORT_NAME starquake SOVERSION 1
  LINK_DEPENDS ${PROJECT_SOURCE_DIR}/api/exports.map)
target_include_directories(starquake_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
target_compile_features(starquake_library INTERFACE cxx_std_17)
target_link_libraries(starquake_library PRIVATE starquake_core)
target_link_options(starquake_library PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/api/exports.map)

starquake_sources_in(app)
add_executable(starquake ${sources} ${PROJECT_BINARY_DIR}/starter.cpp)
target_link_libraries(starquake PRIVATE starquake_core Boost::program_options)

if(STARQUAKE_INSTALL)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  set_property(TARGET starquake PROPERTY EXCLUDE_FROM_ALL ON)
endif()

if(STARQUAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
