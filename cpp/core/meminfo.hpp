// numba's counted blocks of memory, laid out as in its nrt_external.h and nrt.cpp.
#pragma once

#include <cstddef>

namespace playout {

struct NumbaAllocator {
  void* (*allocate)(std::size_t, void*);
  void* (*reallocate)(void*, std::size_t, void*);
  void (*free)(void*, void*);
  void* context;
};

struct MemInfo {
  std::size_t references;
  void (*destructor)(void* data, std::size_t size, void* info);
  void* info;
  void* data;
  std::size_t size;
  const NumbaAllocator* allocator;
};

}  // namespace playout
