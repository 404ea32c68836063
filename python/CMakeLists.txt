# The package's compiled part, starquake._core. In a build that is not pip's, the folder python/ of
# the build tree can go on PYTHONPATH.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/[a-z]*.cpp)
nanobind_add_module(starquake_python STABLE_ABI NB_DOMAIN starquake NB_SUPPRESS_WARNINGS ${sources})
set(package ${CMAKE_CURRENT_BINARY_DIR}/starquake)
set_target_properties(starquake_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ${STARQUAKE_UNITY}
  LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib/starquake)
target_link_libraries(starquake_python PRIVATE starquake_api)
target_link_options(starquake_python PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/core/exports.map)

if(SKBUILD)
  if(NOT starquake_carries_starpu)
    set_property(TARGET starquake_python PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
  install(TARGETS starquake_python LIBRARY DESTINATION .)
  if(starquake_carries_starpu AND starpu_has_cuda)
    find_program(patchelf patchelf NO_CACHE REQUIRED)
    install(CODE "set(patchelf \"${patchelf}\")")
    install(SCRIPT rename_cuda.cmake)
  endif()
  file(GLOB terms ${nanobind_ROOT}/../../nanobind-*/licenses/LICENSE)
  install(FILES ${terms} DESTINATION ${licence_dir} RENAME nanobind.txt)
else()
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/starquake starquake/*.py*)
  file(MAKE_DIRECTORY ${package}/bin)
  foreach(name IN LISTS modules ITEMS py.typed)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/starquake/${name} ${package}/${name} SYMBOLIC)
  endforeach()
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/starquake ${package}/bin/starquake SYMBOLIC)
  add_dependencies(starquake_python starquake)
endif()
