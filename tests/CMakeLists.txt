find_package(GTest CONFIG REQUIRED)

add_executable(starquake_tests
  codelets/kernels_test.cpp
  helpers/lab.cpp
  helpers/reference.cpp
  helpers/scenarios.cpp
  main.cpp
  solver/determinism_test.cpp)
target_link_libraries(starquake_tests PRIVATE starquake_core GTest::gmock)
target_compile_definitions(starquake_tests PRIVATE STARQUAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(starquake_tests PRIVATE -O1)  # they take longer to compile than to run
add_dependencies(starquake_tests starquake)

add_test(NAME starquake_tests COMMAND starquake_tests)
