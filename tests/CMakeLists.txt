find_package(GTest CONFIG REQUIRED)

add_executable(starquake_tests
  api/library_test.cpp
  app/acoustic_test.cpp
  app/cluster_test.cpp
  app/commands_test.cpp
  app/outputs_test.cpp
  app/resume_test.cpp
  app/survey_test.cpp
  app/sweep_test.cpp
  app/trace_test.cpp
  app/tune_test.cpp
  app/upgrade_test.cpp
  codelets/kernels_test.cpp
  codelets/scalar_kernels_test.cpp
  energy/energy_test.cpp
  energy/joint_energy_test.cpp
  formats/case_file_test.cpp
  formats/media_test.cpp
  formats/parsers_test.cpp
  formats/points_test.cpp
  formats/results_test.cpp
  formats/shots_test.cpp
  helpers/browser.cpp
  helpers/field_files.cpp
  helpers/full_space.cpp
  helpers/lab.cpp
  helpers/parsers.cpp
  helpers/program.cpp
  helpers/reference.cpp
  helpers/scalar_reference.cpp
  helpers/scenarios.cpp
  main.cpp
  mesh/averaging_test.cpp
  mesh/dispersion_test.cpp
  mesh/mesh_test.cpp
  runtime/runtime_test.cpp
  scenario/attenuation_test.cpp
  scenario/frame_test.cpp
  scenario/scenario_test.cpp
  schedulers/division_test.cpp
  schedulers/order_test.cpp
  schedulers/planner_test.cpp
  schedulers/resident_test.cpp
  schedulers/split_test.cpp
  schedulers/survey_plan_test.cpp
  solver/accuracy_test.cpp
  solver/acoustic_test.cpp
  solver/boundaries_test.cpp
  solver/determinism_test.cpp
  solver/motion_test.cpp
  solver/out_of_core_test.cpp
  solver/restart_test.cpp
  solver/simulation_test.cpp
  solver/watchdog_test.cpp
  studies/rates_test.cpp
  studies/tuner_test.cpp
  support/filters_test.cpp
  support/support_test.cpp
  traces/traces_test.cpp)
target_link_libraries(starquake_tests PRIVATE starquake_core starquake::starquake GTest::gmock)
target_compile_definitions(starquake_tests PRIVATE STARQUAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(starquake_tests PRIVATE -O1)  # they take longer to compile than to run
add_dependencies(starquake_tests starquake)

add_test(NAME starquake_tests COMMAND starquake_tests)

if(STARQUAKE_FUZZ)
  add_library(starquake_parsers STATIC helpers/field_files.cpp helpers/parsers.cpp)
  target_link_libraries(starquake_parsers PUBLIC starquake_files)
  add_executable(starquake_fuzzer fuzz/fuzzer.cpp)
  target_link_libraries(starquake_fuzzer PRIVATE starquake_parsers -fsanitize=fuzzer)
  add_executable(starquake_parser_tests
    formats/media_test.cpp formats/parsers_test.cpp formats/points_test.cpp)
  target_link_libraries(starquake_parser_tests PRIVATE starquake_parsers GTest::gmock_main)
  target_compile_definitions(starquake_parser_tests PRIVATE STARQUAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
