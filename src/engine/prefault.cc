#include "engine/prefault.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <span>

namespace gyre::engine {
namespace {

constexpr size_t kHeapPage = 256 * 1024;
// What restoring the snapshot takes.
constexpr size_t kFirstHeapBytes = 18 * kHeapPage;
constexpr size_t kFirstMallocBytes = 4 * kHeapPage;

void populate(void* pages) {
  constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, which the toolchain's headers lack.
  ::madvise(pages, kHeapPage, kPopulateWrite);
}

// It changes no byte, so the memory may be in use already.
class Populate final : public v8::Task {
 public:
  explicit Populate(std::span<char> memory) : memory_(memory) {}
  // In steps, since the starting thread can map nothing during a call.
  void Run() override {
    for (size_t at = 0; at < memory_.size(); at += kHeapPage) populate(&memory_[at]);
  }

 private:
  std::span<char> memory_;
};

void populate_soon(v8::Platform& platform, void* memory, size_t size) {
  if (!memory) return;
  platform.PostTaskOnWorkerThread(
      v8::TaskPriority::kUserBlocking,
      std::make_unique<Populate>(std::span(static_cast<char*>(memory), size)));
}

class PrefaultingAllocator final : public v8::PageAllocator {
 public:
  explicit PrefaultingAllocator(v8::Platform& platform) : base_(*platform.GetPageAllocator()) {
    // A block that is freed at the end of malloc's heap is what the next ones are cut from.
    void* block = std::aligned_alloc(::getpagesize(), kFirstMallocBytes);
    populate_soon(platform, block, kFirstMallocBytes);
    std::free(block);
    void* pages =
        base_.AllocatePages(base_.GetRandomMmapAddr(), kFirstHeapBytes, kHeapPage, kReadWrite);
    populate_soon(platform, pages, kFirstHeapBytes);
    if (pages) first_ = {static_cast<char*>(pages), kFirstHeapBytes};
  }

  void* AllocatePages(void* address, size_t length, size_t alignment, Permission access) override {
    return AllocatePages(length, alignment, access, AllocationHint().WithAddress(address));
  }
  void* AllocatePages(size_t length, size_t alignment, Permission access,
                      AllocationHint hint) override {
    if (access != kReadWrite || length != kHeapPage || alignment > kHeapPage)
      return base_.AllocatePages(length, alignment, access, hint);
    const size_t at = taken_.fetch_add(kHeapPage);
    void* pages =
        at < first_.size() ? &first_[at] : base_.AllocatePages(length, alignment, access, hint);
    if (pages) populate(pages);
    return pages;
  }

  size_t AllocatePageSize() override { return base_.AllocatePageSize(); }
  size_t CommitPageSize() override { return base_.CommitPageSize(); }
  void SetRandomMmapSeed(int64_t seed) override { base_.SetRandomMmapSeed(seed); }
  void* GetRandomMmapAddr() override { return base_.GetRandomMmapAddr(); }
  bool ResizeAllocationAt(void* at, size_t length, size_t new_length, Permission access) override {
    return base_.ResizeAllocationAt(at, length, new_length, access);
  }
  bool FreePages(void* at, size_t length) override { return base_.FreePages(at, length); }
  bool ReleasePages(void* at, size_t length, size_t new_length) override {
    return base_.ReleasePages(at, length, new_length);
  }
  bool SetPermissions(void* at, size_t length, Permission access) override {
    return base_.SetPermissions(at, length, access);
  }
  bool RecommitPages(void* at, size_t length, Permission access) override {
    return base_.RecommitPages(at, length, access);
  }
  bool DiscardSystemPages(void* at, size_t length) override {
    return base_.DiscardSystemPages(at, length);
  }
  bool DecommitPages(void* at, size_t length) override { return base_.DecommitPages(at, length); }
  bool SealPages(void* at, size_t length) override { return base_.SealPages(at, length); }

 private:
  v8::PageAllocator& base_;
  std::span<char> first_;
  std::atomic<size_t> taken_ = 0;
};

}  // namespace

std::unique_ptr<v8::PageAllocator> prefaulting_allocator(v8::Platform& platform) {
  return std::make_unique<PrefaultingAllocator>(platform);
}

}  // namespace gyre::engine
