#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "base/fd.h"
#include "base/guarded.h"
#include "base/result.h"

namespace gyre::modules {

// The compile cache on disk: a private folder with one file for each entry, which any number of
// processes share. An entry that is not exactly as it was saved counts as missing.
class CacheStore : public std::enable_shared_from_this<CacheStore> {
 public:
  static constexpr size_t kDefaultLimit = 128 << 20;

  // Past `limit` bytes, the entries that have gone unused for longest are removed.
  static Result<std::shared_ptr<CacheStore>> open(const std::string& path,
                                                  size_t limit = kDefaultLimit);

  // Each key is from cache_key().
  std::optional<ByteBuffer> find(const std::string& key) const;
  // Returns at once: another thread does the writing.
  void save(std::string key, ByteBuffer value);
  // Waits until all that was saved is written, or has failed.
  void flush();
  // False on a read-only disk, and once a write has failed.
  bool writable() const { return writable_; }

 private:
  struct Entry {
    std::string key;
    ByteBuffer value;
  };

  struct Backlog {
    std::deque<Entry> entries;
    bool has_writer = false;
  };

  CacheStore(Fd folder, size_t limit);
  size_t largest_entry() const { return limit_ / 4; }
  void write_queued();
  std::optional<Entry> next_to_write();
  bool write(Entry entry);
  bool make_room(size_t size);
  size_t evict_down_to(size_t blocks);

  const Fd folder_;
  const size_t limit_;
  std::atomic<bool> writable_;
  Guarded<Backlog> backlog_;
  std::condition_variable written_;
};

}  // namespace gyre::modules
