# starquake_room(NAME [USES LIBRARY...] [SOURCES FILE...]) makes the static library starquake_NAME of
# the sources in that folder and below it. It links the room before it, and so all of those.
function(starquake_room name)
  cmake_parse_arguments(PARSE_ARGV 1 room "" "" "USES;SOURCES")
  set(patterns ${name}/*.cpp)
  if(starquake_has_cuda)
    list(APPEND patterns ${name}/*.cu)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  list(FILTER sources EXCLUDE REGEX "^api/library/|^app/main.cpp$|/\\.")
  if(NOT starquake_has_mpi)
    list(REMOVE_ITEM sources runtime/mpi_ranks.cpp)
  endif()

  add_library(starquake_${name} STATIC ${sources} ${room_SOURCES})
  target_link_libraries(starquake_${name} PUBLIC ${room_below} ${room_USES})
  set(room_below starquake_${name} PARENT_SCOPE)

  # Most of a file's time goes to the libraries' headers, which a folder's files share.
  set_target_properties(starquake_${name} PROPERTIES
    UNITY_BUILD ${STARQUAKE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    if(source MATCHES "/cpu_kernels.cpp$")  # it includes itself, once for each instruction set
      set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS ${cpu_kernel_flags})
    elseif(source MATCHES ".cpp$")
      cmake_path(GET source PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
