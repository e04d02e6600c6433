# Joins a tuned path's objects into one, in which only the path's entries can be seen from outside.
# Otherwise the linker would keep one copy of each inline function for all paths: the tuned one
# would crash older processors, and the baseline's would slow down newer ones.

list(FILTER OBJECTS INCLUDE REGEX "[.]o$")  # without the precompiled header
set(joined ${OUTPUT}.joined)
execute_process(
  COMMAND ${COMPILER} -r -nostdlib -Wl,--force-group-allocation -o ${joined} ${OBJECTS}
  COMMAND_ERROR_IS_FATAL ANY)

execute_process(COMMAND ${OBJDUMP} -h ${joined} OUTPUT_VARIABLE sections COMMAND_ERROR_IS_FATAL ANY)
if(sections MATCHES "[.]init_array" AND NOT SANITIZE)  # the sanitizers add their own
  message(FATAL_ERROR "A hot or wide file has a global that is initialised at run time, which would "
                      "run tuned code on every processor. Move it to a plain .cpp file.")
endif()

# The entries are the templates with a parameter of type OnPath<Number>, as that is mangled.
execute_process(
  COMMAND ${OBJCOPY} --wildcard --keep-global-symbol=*6OnPathIXT* ${joined} ${OUTPUT}
  COMMAND_ERROR_IS_FATAL ANY)
