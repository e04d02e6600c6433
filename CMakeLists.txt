cmake_minimum_required(VERSION 3.24)
project(playout LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(MSVC)
  message(FATAL_ERROR "playout needs GCC 12+ or Clang 14+, for their vector extensions")
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

option(PLAYOUT_TUNED_PATHS "Also compile the hot code for newer processors" ON)
option(PLAYOUT_UNITY "Compile files together, which is quicker" ON)
set(PLAYOUT_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
option(PLAYOUT_QUICK_BUILD "Compile in half the time, for slower code" OFF)
option(PLAYOUT_TESTS "Build the tests in tests/native" OFF)

# Fused multiply-adds would make results differ between the paths.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)
# A vector wider than the processor's is passed in memory, which no other library ever sees.
add_compile_options(-Wno-psabi)
# GCC would clear and copy states with x86's string instructions, which are slow to start.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mstringop-strategy=libcall HAS_STRINGOP_STRATEGY)
if(HAS_STRINGOP_STRATEGY)
  add_compile_options(-mstringop-strategy=libcall)
endif()
if(PLAYOUT_SANITIZE)
  add_compile_options(-fsanitize=${PLAYOUT_SANITIZE} -fno-sanitize-recover=all -O1 -g1 -UNDEBUG)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${PLAYOUT_SANITIZE})
endif()
if(PLAYOUT_QUICK_BUILD)
  # Each [[gnu::flatten]] loop compiles a copy of all that it calls. No flag turns that off.
  add_compile_definitions(flatten=unused)
endif()

include_directories(cpp)
set(common_headers <chrono> <cmath> <functional> <memory> <optional> cpp/core/hooks.hpp)

file(GLOB sources CONFIGURE_DEPENDS cpp/core/*.cpp cpp/foreign/*.cpp cpp/guided/*.cpp
  cpp/learn/*.cpp cpp/run/*.cpp)
file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
set(generated ${CMAKE_BINARY_DIR}/generated)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cpp/games/registry.txt)
file(STRINGS cpp/games/registry.txt games REGEX "^[a-z]")
foreach(GAME IN LISTS games)
  configure_file(cpp/run/game.cpp.in ${generated}/${GAME}.cpp @ONLY)
  configure_file(cpp/run/game.hot.cpp.in ${generated}/${GAME}.hot.cpp @ONLY)
  file(GLOB_RECURSE game_sources CONFIGURE_DEPENDS cpp/games/${GAME}/*.cpp)
  list(APPEND sources ${generated}/${GAME}.cpp ${generated}/${GAME}.hot.cpp ${game_sources})
  string(APPEND DECLARATIONS "const GameInfo& describe_${GAME}();\n")
  string(APPEND ENTRIES "&describe_${GAME}(), ")

  file(GLOB game_bindings CONFIGURE_DEPENDS bindings/games/${GAME}/*.cpp)
  if(game_bindings)
    list(APPEND binding_sources ${game_bindings})
    string(APPEND BINDER_DECLARATIONS "void bind_${GAME}(py::module_ module);\n")
    string(APPEND BINDER_CALLS "  bind_${GAME}(module.def_submodule(\"${GAME}\"));\n")
  endif()
endforeach()
configure_file(cpp/run/registry.cpp.in ${generated}/registry.cpp @ONLY)
configure_file(bindings/games.cpp.in ${generated}/bind_games.cpp @ONLY)

# A folder's files use much the same templates, so those of one kind are compiled together. The
# generated hot files are so large that the compiler would stop inlining.
foreach(source IN LISTS sources)
  if(NOT source MATCHES "/generated/[^/]+[.]hot[.]cpp$|/foreign/engine[.]cpp$")
    string(REGEX REPLACE ".*/([^/]+)/([^/]+)/[^/.]+[.]" "\\1_\\2_" group ${source})
    string(MAKE_C_IDENTIFIER ${group} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()

# The searches of users' games spend their time in the rules and in the network, so they are
# compiled for the baseline alone, and not flattened. That keeps the build short.
set_source_files_properties(cpp/foreign/engine.cpp PROPERTIES
  COMPILE_DEFINITIONS flatten=unused SKIP_PRECOMPILE_HEADERS ON)
if(NOT PLAYOUT_SANITIZE)
  set_source_files_properties(cpp/foreign/engine.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endif()

include(cmake/paths.cmake)
add_library(engine STATIC ${sources} ${generated}/registry.cpp)
add_tuned_paths(engine ${sources})
foreach(library IN ITEMS engine ${tuned_marches})
  target_precompile_headers(${library} PRIVATE ${common_headers})
  set_target_properties(${library} PROPERTIES UNITY_BUILD ${PLAYOUT_UNITY} UNITY_BUILD_MODE GROUP)
endforeach()
target_link_libraries(engine PUBLIC Threads::Threads)

pybind11_add_module(_core NO_EXTRAS ${generated}/bind_games.cpp ${binding_sources})
set_target_properties(_core PROPERTIES UNITY_BUILD ${PLAYOUT_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(_core PRIVATE bindings)
target_link_libraries(_core PRIVATE engine)
if(NOT PLAYOUT_QUICK_BUILD)
  target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O2>)  # -O3 costs time and gains nothing
elseif(PLAYOUT_SANITIZE)
  target_compile_options(_core PRIVATE -Og)
else()
  target_compile_options(_core PRIVATE -O0)
endif()
install(TARGETS _core DESTINATION playout/_base)

if(PLAYOUT_TESTS)
  enable_testing()
  add_subdirectory(tests/native)
endif()
