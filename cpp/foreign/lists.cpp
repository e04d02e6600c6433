#include "foreign/lists.hpp"

#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "core/meminfo.hpp"

namespace playout::foreign {
namespace {

struct ListPool;

// A short list lies within its block.
struct ListBlock {
  MemInfo object;
  void (*empty)(void* data);  // drops the references that the items hold
  ListBlock* next_free;
  ListPool* pool;
  std::size_t heap_bytes;
  alignas(16) std::array<std::byte, 384> room;

  void free_data(void* data) const {
    if (data != room.data()) std::free(data);
  }
};

struct ListPool {
  void put_back(ListBlock& block) {
    block.free_data(block.object.data);
    block.object.data = nullptr;
    bytes -= std::exchange(block.heap_bytes, 0);
    block.next_free = first_free;
    first_free = &block;
  }

  bool grant(ListBlock& block, std::size_t size) {
    bytes -= std::exchange(block.heap_bytes, 0);
    has_overflowed = size > kMostListBytes - bytes;
    if (!has_overflowed) bytes += block.heap_bytes = size;
    return !has_overflowed;
  }

  std::size_t bytes = 0;  // of the items that lie outside their blocks
  bool has_overflowed = false;
  ListBlock* first_free = nullptr;
  std::vector<std::unique_ptr<ListBlock>> blocks;
};

// It is quicker to reach than the pool, which has to be constructed.
constinit thread_local ListPool* own_pool = nullptr;

void empty_list(void* data, std::size_t /*size*/, void* block) {
  if (const auto empty = static_cast<ListBlock*>(block)->empty) empty(data);
}

void release_list(void* object, void* /*context*/) {
  auto& block = *static_cast<ListBlock*>(object);
  block.pool->put_back(block);
}

constexpr NumbaAllocator kListReleaser{nullptr, nullptr, release_list, nullptr};

[[gnu::noinline]] bool add_list_block() noexcept {
  thread_local ListPool pool;
  own_pool = &pool;
  pool.has_overflowed = pool.blocks.size() >= kMostListBytes / sizeof(ListBlock);
  if (pool.has_overflowed) return false;
  try {
    pool.blocks.push_back(std::make_unique<ListBlock>());
  } catch (const std::bad_alloc&) {
    return false;
  }
  pool.blocks.back()->pool = &pool;
  pool.put_back(*pool.blocks.back());
  return true;
}

// As for a set, which copies its items and then frees the old ones itself.
void* allocate_items(ListBlock* block, std::size_t size) noexcept {
  void* data = block->pool->grant(*block, size) ? std::malloc(size) : nullptr;
  if (data != nullptr) block->object.data = data;
  return data;
}

void free_items(ListBlock* block, void* data) noexcept {
  block->free_data(data);
  if (data == block->object.data) block->object.data = block->room.data();
}

void* resize_items(ListBlock* block, std::size_t size) noexcept {
  void* const old = block->object.data;
  if (old != block->room.data()) {
    if (!block->pool->grant(*block, size)) return nullptr;
    void* data = std::realloc(old, size);
    return data == nullptr ? nullptr : block->object.data = data;
  }
  if (size <= block->room.size()) return old;
  void* data = allocate_items(block, size);
  return data == nullptr ? nullptr : std::memcpy(data, old, block->room.size());
}

ListBlock* new_list(std::size_t size, void (*empty)(void*)) noexcept {
  ListPool* pool = own_pool;
  if (pool == nullptr || pool->first_free == nullptr) [[unlikely]] {
    if (!add_list_block()) return nullptr;
    pool = own_pool;
  }
  ListBlock* block = pool->first_free;
  block->object = {1, empty_list, block, block->room.data(), size, &kListReleaser};
  block->empty = empty;
  if (size > block->room.size() && allocate_items(block, size) == nullptr) return nullptr;
  pool->first_free = block->next_free;
  return block;
}

// Once nothing refers to it. It may also be an object of numba's, which the guards have adopted.
void destroy(MemInfo* object) noexcept {
  if (object->destructor != nullptr) object->destructor(object->data, object->size, object->info);
  if (object->allocator != nullptr) object->allocator->free(object, object->allocator->context);
}

void drop_lists() noexcept {
  if (own_pool == nullptr) return;
  own_pool->first_free = nullptr;
  for (const auto& block : own_pool->blocks) own_pool->put_back(*block);
}

}  // namespace

bool take_list_overflow() {
  return own_pool != nullptr && std::exchange(own_pool->has_overflowed, false);
}

Addresses list_functions() {
  const auto address = [](auto* function) { return reinterpret_cast<std::uintptr_t>(function); };
  return {{"new_list", address(new_list)},         {"allocate_items", address(allocate_items)},
          {"resize_items", address(resize_items)}, {"free_items", address(free_items)},
          {"destroy", address(destroy)},           {"drop_lists", address(drop_lists)}};
}

}  // namespace playout::foreign
