#include "engine/prefault.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace gyre::engine {
namespace {

constexpr size_t kHeapPage = 256 << 10;
constexpr size_t kHugePage = 2 << 20;
// The kernel may stop a process in order to find a huge page, so only a start asks for them.
constexpr size_t kFirstBytes = 8 * kHugePage;

void populate(void* pages, size_t size = kHeapPage) {
  constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, which the toolchain's headers lack.
  ::madvise(pages, size, kPopulateWrite);
}

void populate_huge(void* huge_page) {
  ::madvise(huge_page, kHugePage, MADV_HUGEPAGE);
  populate(huge_page);
  // Or the kernel would later fill in again whatever V8 gives back.
  ::madvise(huge_page, kHugePage, MADV_NOHUGEPAGE);
}

class PrefaultingAllocator final : public v8::PageAllocator {
 public:
  explicit PrefaultingAllocator(v8::PageAllocator& base)
      : base_(base),
        first_(base.AllocatePages(base.GetRandomMmapAddr(), kFirstBytes, kHugePage, kReadWrite)) {}

  void* AllocatePages(void* address, size_t length, size_t alignment, Permission access) override {
    return AllocatePages(length, alignment, access, AllocationHint().WithAddress(address));
  }
  void* AllocatePages(size_t length, size_t alignment, Permission access,
                      AllocationHint hint) override {
    if (access != kReadWrite || length != kHeapPage || alignment > kHeapPage)
      return base_.AllocatePages(length, alignment, access, hint);
    const size_t at = taken_.fetch_add(kHeapPage);
    if (first_ && at < kFirstBytes) {
      void* page = static_cast<char*>(first_) + at;
      at % kHugePage == 0 ? populate_huge(page) : populate(page);
      return page;
    }
    void* page = base_.AllocatePages(length, alignment, access, hint);
    if (page) populate(page);
    return page;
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
  void* const first_;  // The first heap pages are cut from this, and each is freed by itself.
  std::atomic<size_t> taken_ = 0;
};

}  // namespace

std::unique_ptr<v8::PageAllocator> prefaulting_allocator(v8::PageAllocator& base) {
  return std::make_unique<PrefaultingAllocator>(base);
}

void prefault_malloc() {
  constexpr size_t kSize = 1 << 20;
  // A block that is freed at the end of the heap is what the next ones are cut from.
  void* block = std::aligned_alloc(::getpagesize(), kSize);
  if (block) populate(block, kSize);
  std::free(block);
}

}  // namespace gyre::engine
