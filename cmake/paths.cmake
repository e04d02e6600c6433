# Compiles the hot sources for each processor path. cpp/core/cpu_path.hpp has the C++ side.

# The tuned paths, in the order of cpp/core/cpu_path.cpp. Sealing them takes ELF's tools.
set(tuned_marches "")
check_cxx_compiler_flag(-march=x86-64-v3 HAS_X86_64_V3)
if(PLAYOUT_TUNED_PATHS AND HAS_X86_64_V3 AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  list(APPEND tuned_marches x86-64-v3)
endif()
list(LENGTH tuned_marches tuned_count)
math(EXPR path_count "1 + ${tuned_count}")
add_compile_definitions(PLAYOUT_PATH_COUNT=${path_count})
check_cxx_compiler_flag(-fno-gnu-unique HAS_NO_GNU_UNIQUE)

# Adds the baseline's objects to `library`, and for each tuned path one sealed object.
function(add_hot_sources library)
  target_sources(${library} PRIVATE ${ARGN})
  target_compile_definitions(${library} PRIVATE PLAYOUT_THIS_PATH=0)
  set(number 0)
  foreach(march IN LISTS tuned_marches)
    math(EXPR number "${number} + 1")
    add_library(${march} OBJECT ${ARGN})
    target_compile_definitions(${march} PRIVATE PLAYOUT_THIS_PATH=${number})
    # Symbols that are "unique", or that exist only at link time, could not be made private.
    target_compile_options(${march} PRIVATE
      -march=${march} -fno-lto $<$<BOOL:${HAS_NO_GNU_UNIQUE}>:-fno-gnu-unique>)
    target_precompile_headers(${march} PRIVATE ${common_headers})
    set(sealed ${CMAKE_BINARY_DIR}/${march}.o)
    add_custom_command(
      OUTPUT ${sealed}
      COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DOBJCOPY=${CMAKE_OBJCOPY}
              -DOBJDUMP=${CMAKE_OBJDUMP} -DSANITIZE=${PLAYOUT_SANITIZE}
              -DOUTPUT=${sealed} "-DOBJECTS=$<TARGET_OBJECTS:${march}>"
              -P ${PROJECT_SOURCE_DIR}/cmake/seal_path.cmake
      DEPENDS ${march} $<TARGET_OBJECTS:${march}> ${PROJECT_SOURCE_DIR}/cmake/seal_path.cmake
      VERBATIM)
    target_sources(${library} PRIVATE ${sealed})
  endforeach()
endfunction()
