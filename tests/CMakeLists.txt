find_package(GTest CONFIG REQUIRED)

starquake_sources_in(api app codelets energy formats helpers mesh runtime scenario schedulers solver
  studies support traces)
add_executable(starquake_tests main.cpp ${sources})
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
    formats/events_test.cpp formats/media_test.cpp formats/model_reading_test.cpp
    formats/parsers_test.cpp formats/points_test.cpp formats/stations_test.cpp)
  target_link_libraries(starquake_parser_tests PRIVATE starquake_parsers GTest::gmock_main)
  target_compile_definitions(starquake_parser_tests PRIVATE STARQUAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
