add_executable(native_tests search_test.cpp)
target_include_directories(native_tests PRIVATE ${PROJECT_SOURCE_DIR}/docs/examples)
target_compile_options(native_tests PRIVATE -UNDEBUG)
target_link_libraries(native_tests PRIVATE engine)

add_executable(learn_tests learn_test.cpp)
target_compile_options(learn_tests PRIVATE -UNDEBUG)
target_link_libraries(learn_tests PRIVATE engine)

add_test(NAME learn COMMAND learn_tests)
add_test(NAME search COMMAND native_tests)
add_test(NAME preconditions COMMAND sh -c "$<TARGET_FILE:native_tests> --illegal-move 2>&1")
set_tests_properties(preconditions PROPERTIES PASS_REGULAR_EXPRESSION "is_legal.* failed")
