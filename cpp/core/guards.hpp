// What a user's machine code calls, so that it can be stopped, cannot overflow its stack, and
// leaks nothing when it fails. python/playout/_jit/ puts the calls into it.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace playout {

using Addresses = std::vector<std::pair<std::string_view, std::uintptr_t>>;

// No exception can pass through that code, so it just fails when a checkpoint has thrown. Call
// this after each failure: it throws what the checkpoint threw, if anything.
void rethrow_interruption();

// By name. `free_block` frees what numba has allocated, and `destroy` is NRT_MemInfo_call_dtor.
Addresses guard_functions(void (*free_block)(void*), void (*destroy)(void*));

}  // namespace playout
