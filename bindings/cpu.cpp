// Asks the processor what it can do. It is a module of its own, because a process can import only
// one of the engine's builds, and it does without pybind11 to stay tiny.
#include <Python.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace {

bool has_x86_64_v3() {
#ifdef __x86_64__
  const auto has_all = [](unsigned leaf, unsigned wanted) {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) != 0 && (ecx & wanted) == wanted;
  };
  // The built-in also checks that the system saves the wide registers.
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
         has_all(1, bit_MOVBE | bit_F16C | bit_POPCNT) && has_all(0x80000001, bit_LZCNT);
#else
  return false;
#endif
}

PyModuleDef definition{
    PyModuleDef_HEAD_INIT, "_cpu", nullptr, 0, nullptr, nullptr, nullptr, nullptr, nullptr};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier): Python's name
PyMODINIT_FUNC PyInit__cpu() {
  PyObject* module = PyModule_Create(&definition);
  PyObject* answer = has_x86_64_v3() ? Py_True : Py_False;
  if (module != nullptr && PyModule_AddObjectRef(module, "has_x86_64_v3", answer) < 0) {
    Py_CLEAR(module);
  }
  return module;
}
