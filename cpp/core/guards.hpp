// What a user's machine code calls, so that it can be stopped, cannot overflow its stack, and
// leaks nothing when it fails. python/playout/_jit/ puts the calls into it.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

namespace playout {

using Addresses = std::vector<std::pair<std::string_view, std::uintptr_t>>;

// No exception can pass through that code, so it just fails when a checkpoint has thrown. Call
// this after each failure: it throws what the checkpoint threw, if anything.
void rethrow_interruption();

// For a function that such code calls, if `task` runs a user's machine code in turn. It returns
// false if `task` has thrown, and then the caller's code fails as if a checkpoint had thrown that.
bool call_nested(const std::function<void()>& task) noexcept;

// Before any code calls numba's allocators. `free_block` frees what those have allocated, and
// `destroy` is NRT_MemInfo_call_dtor.
void use_numba(void (*free_block)(void*), void (*destroy)(void*));

Addresses guard_functions();  // by name

}  // namespace playout
