# Compiles the hot and the wide sources for the tuned paths. cpp/core/cpu_path.hpp has the C++ side.

# In the order of cpp/core/cpu_path.cpp. Sealing them takes ELF's tools.
set(tuned_marches "")
check_cxx_compiler_flag(-march=x86-64-v4 HAS_X86_64_V4)
if(PLAYOUT_TUNED_PATHS AND HAS_X86_64_V4 AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  set(tuned_marches x86-64-v3 x86-64-v4)
endif()
set(files_of_x86-64-v3 "[.](hot|wide)[.]cpp$")
set(files_of_x86-64-v4 "[.]wide[.]cpp$")
list(LENGTH tuned_marches tuned_count)
math(EXPR path_count "1 + ${tuned_count}")
add_compile_definitions(PLAYOUT_PATH_COUNT=${path_count})
# GCC would copy arrays of vectors in halves, and a whole vector that is then read must wait.
check_cxx_compiler_flag(-mmove-max=256 HAS_MOVE_MAX)
if(HAS_MOVE_MAX)
  set(flags_of_x86-64-v3 -mmove-max=256 -mstore-max=256)
  set(flags_of_x86-64-v4 -mmove-max=512 -mstore-max=512)
endif()
check_cxx_compiler_flag(-fno-gnu-unique HAS_NO_GNU_UNIQUE)

# `library` has the baseline's objects. This adds one sealed object for each tuned path.
function(add_tuned_paths library)
  target_compile_definitions(${library} PRIVATE PLAYOUT_THIS_PATH=0)
  set(number 0)
  foreach(march IN LISTS tuned_marches)
    math(EXPR number "${number} + 1")
    set(files ${ARGN})
    list(FILTER files INCLUDE REGEX "${files_of_${march}}")
    add_library(${march} OBJECT ${files})
    target_compile_definitions(${march} PRIVATE PLAYOUT_THIS_PATH=${number})
    # Symbols that are "unique", or that exist only at link time, could not be made private.
    target_compile_options(${march} PRIVATE
      -march=${march} ${flags_of_${march}} -fno-lto $<$<BOOL:${HAS_NO_GNU_UNIQUE}>:-fno-gnu-unique>)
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
