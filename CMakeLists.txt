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

# What reads and writes files. It needs no StarPU, so a fuzzer can build it alone.
add_library(starquake_files STATIC
  formats/case_file.cpp
  formats/case_mechanism.cpp
  formats/case_medium.cpp
  formats/case_model.cpp
  formats/case_output.cpp
  formats/case_points.cpp
  formats/case_receivers.cpp
  formats/case_shots.cpp
  formats/case_sources.cpp
  formats/cf_file.cpp
  formats/channels.cpp
  formats/checkpoint_file.cpp
  formats/checkpoint_folder.cpp
  formats/cmt_file.cpp
  formats/json_file.cpp
  formats/location.cpp
  formats/manifest_file.cpp
  formats/miniseed_seismograms.cpp
  formats/netcdf_cube.cpp
  formats/netcdf_file.cpp
  formats/netcdf_results.cpp
  formats/profile_file.cpp
  formats/rates_file.cpp
  formats/raw_cube.cpp
  formats/results_folder.cpp
  formats/run_json.cpp
  formats/sac_file.cpp
  formats/segy_cube.cpp
  formats/segy_seismograms.cpp
  formats/seismogram_csv.cpp
  formats/snapshot_file.cpp
  formats/srf_file.cpp
  formats/stage_results.cpp
  formats/station_file.cpp
  formats/survey_folder.cpp
  formats/sweep_file.cpp
  formats/time_function_file.cpp
  formats/toml_table.cpp
  formats/tuning_file.cpp
  scenario/absorbing_layers.cpp
  scenario/attenuation.cpp
  scenario/beginning.cpp
  scenario/bend_search.cpp
  scenario/cube.cpp
  scenario/doubts.cpp
  scenario/expected_error.cpp
  scenario/frame.cpp
  scenario/gridded_medium.cpp
  scenario/material_rules.cpp
  scenario/medium.cpp
  scenario/moment_tensor.cpp
  scenario/profile.cpp
  scenario/rates.cpp
  scenario/scenario.cpp
  scenario/seismogram.cpp
  scenario/survey.cpp
  scenario/synthetic.cpp
  scenario/time_function.cpp
  scenario/tuning.cpp
  support/background.cpp
  support/environment.cpp
  support/failure.cpp
  support/files.cpp
  support/filters.cpp
  support/frequency_warp.cpp
  support/instant.cpp
  support/lagrange.cpp
  support/process.cpp
  support/ranks.cpp
  support/sizes.cpp
  support/suggest.cpp
  support/text.cpp
  support/text_lines.cpp
  support/text_table.cpp
  support/units.cpp)
target_include_directories(starquake_files PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(starquake_files SYSTEM PUBLIC ${segyio_headers} ${kissfft_headers})
target_link_libraries(starquake_files PUBLIC
  starquake_options PkgConfig::GeographicLib PkgConfig::mseed PkgConfig::netCDF ${segyio_library}
  fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus Threads::Threads)

set(equations acoustic elastic heat)
list(TRANSFORM equations REPLACE ".+" "codelets/kernels/\\0_cpu.cpp" OUTPUT_VARIABLE cpu_kernels)
list(TRANSFORM equations REPLACE ".+" "codelets/kernels/\\0_cuda.cu" OUTPUT_VARIABLE cuda_kernels)

add_library(starquake_core STATIC
  ${PROJECT_BINARY_DIR}/assets.cpp
  api/computation.cpp
  api/planned.cpp
  codelets/acoustic.cpp
  codelets/block_layout.cpp
  codelets/block_phase.cpp
  codelets/codelet.cpp
  codelets/elastic.cpp
  codelets/equation.cpp
  codelets/halo.cpp
  codelets/prepare.cpp
  codelets/update.cpp
  codelets/visit.cpp
  codelets/kernels/cpu.cpp
  ${cpu_kernels}
  energy/joint_energy.cpp
  energy/metering.cpp
  energy/nvml.cpp
  energy/sysfs.cpp
  mesh/averaging.cpp
  mesh/blocks.cpp
  mesh/cell_filter.cpp
  mesh/edges.cpp
  mesh/fluid.cpp
  mesh/fluid_edges.cpp
  mesh/points.cpp
  mesh/solid_cell.cpp
  mesh/source_planes.cpp
  mesh/step_dispersion.cpp
  mesh/step_integrals.cpp
  mesh/vertical.cpp
  report/bitmap.cpp
  report/comparison.cpp
  report/page.cpp
  report/picture.cpp
  report/plan_facts.cpp
  report/plots.cpp
  report/run_pictures.cpp
  report/run_report.cpp
  report/seismogram_plot.cpp
  report/survey_report.cpp
  report/svg.cpp
  report/sweep_report.cpp
  report/table.cpp
  report/trace_report.cpp
  report/tuning_report.cpp
  runtime/activity.cpp
  runtime/alarm.cpp
  runtime/bandwidth.cpp
  runtime/buffer.cpp
  runtime/cluster.cpp
  runtime/counters.cpp
  runtime/disk.cpp
  runtime/host_memory.cpp
  runtime/machine.cpp
  runtime/model_folder.cpp
  runtime/network.cpp
  runtime/node_share.cpp
  runtime/pending.cpp
  runtime/process_status.cpp
  runtime/quota.cpp
  runtime/runtime.cpp
  runtime/scratch_file.cpp
  runtime/seats.cpp
  schedulers/costs.cpp
  schedulers/dispatcher.cpp
  schedulers/division.cpp
  schedulers/in_core.cpp
  schedulers/joint_plan.cpp
  schedulers/lanes.cpp
  schedulers/order.cpp
  schedulers/out_of_core.cpp
  schedulers/owners.cpp
  schedulers/planner.cpp
  schedulers/resident.cpp
  schedulers/split.cpp
  schedulers/workload.cpp
  solver/block_store.cpp
  solver/borders.cpp
  solver/camera.cpp
  solver/checkpointing.cpp
  solver/device_block.cpp
  solver/joint_results.cpp
  solver/peak_maps.cpp
  solver/placement.cpp
  solver/recorder.cpp
  solver/shared_medium.cpp
  solver/simulation.cpp
  solver/solve.cpp
  solver/source_tables.cpp
  solver/stager.cpp
  solver/stored_state.cpp
  solver/watchdog.cpp
  solver/workload.cpp
  studies/calibration.cpp
  studies/crew.cpp
  studies/known_rates.cpp
  studies/regression.cpp
  studies/roofline.cpp
  studies/saved_tuning.cpp
  studies/short_runs.cpp
  studies/survey_run.cpp
  studies/sweep.cpp
  studies/tuner.cpp
  studies/tuning_space.cpp
  studies/variance.cpp
  traces/exports.cpp
  traces/fxt.cpp
  traces/paje.cpp
  traces/paje_repair.cpp
  traces/summary.cpp
  traces/task_records.cpp
  traces/timeline.cpp
  traces/trace_folder.cpp
  traces/verdict.cpp)
target_link_libraries(starquake_core PUBLIC
  starquake_files PkgConfig::StarPU PkgConfig::hwloc PkgConfig::Highway Boost::headers
  ${svm_library} ${CMAKE_DL_LIBS})
target_include_directories(starquake_core SYSTEM PRIVATE ${svm_headers})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC would keep a pointer for each of the stencil's 40 streams, and spill them all.
  set_source_files_properties(${cpu_kernels} PROPERTIES COMPILE_OPTIONS -fno-ivopts)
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

add_executable(starquake
  ${PROJECT_BINARY_DIR}/starter.cpp
  app/affinity.cpp
  app/bench.cpp
  app/check.cpp
  app/command_line.cpp
  app/compare.cpp
  app/computing_flags.cpp
  app/console.cpp
  app/devices.cpp
  app/init.cpp
  app/interrupt.cpp
  app/main.cpp
  app/misfit.cpp
  app/page_file.cpp
  app/progress.cpp
  app/run.cpp
  app/survey.cpp
  app/sweep.cpp
  app/terminal.cpp
  app/trace.cpp
  app/tune.cpp)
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
