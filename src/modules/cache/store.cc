// An entry's file holds its value, and then a CRC-32 of its key and value. It is written under
// another name and renamed, so a reader sees all of it or none. Nothing is synced: what a power cut
// spoils fails the checksum.

#include "modules/cache/store.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <zlib-ng.h>

#include <array>
#include <bit>
#include <cstdio>
#include <thread>
#include <vector>

#include "base/c_pointer.h"
#include "modules/cache/key.h"
#include "modules/cache/private_folder.h"

namespace gyre::modules {
namespace {

constexpr int kFileFlags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
constexpr mode_t kFileMode = S_IRUSR | S_IWUSR;

// This file has a byte for each block that the entries take. Appending is atomic, so processes keep
// count together, with no lock and without listing the folder.
constexpr const char* kTally = "tally";
constexpr size_t kBlock = 4096;

size_t blocks_for(size_t size) { return (size + kBlock - 1) / kBlock; }

using Checksum = std::array<uint8_t, 4>;

Checksum checksum(const std::string& key, Bytes value) {
  const uint32_t of_key = zng_crc32_z(0, as_bytes(key).data(), key.size());
  return std::bit_cast<Checksum>(zng_crc32_z(of_key, value.data(), value.size()));
}

bool write_whole(const Fd& file, Bytes bytes) {
  return std::cmp_equal(::write(file.get(), bytes.data(), bytes.size()), bytes.size());
}

}  // namespace

Result<std::shared_ptr<CacheStore>> CacheStore::open(const std::string& path, size_t limit) {
  Fd folder = GYRE_TRY(open_private_folder(path));
  return std::shared_ptr<CacheStore>(new CacheStore(std::move(folder), limit));
}

CacheStore::CacheStore(Fd folder, size_t limit)
    : folder_(std::move(folder)),
      limit_(limit),
      writable_(::faccessat(folder_.get(), ".", W_OK, AT_EACCESS) == 0) {}

std::optional<ByteBuffer> CacheStore::find(const std::string& key) const {
  const Fd file(::openat(folder_.get(), key.c_str(), O_RDONLY | kFileFlags));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) return std::nullopt;
  const size_t size = status.st_size;
  if (size <= sizeof(Checksum) || size > largest_entry()) return std::nullopt;

  ByteBuffer value;
  if (::read(file.get(), value.reserve(size).data(), size) != status.st_size) return std::nullopt;
  value.commit(size);
  const Bytes stated = value.bytes().last(sizeof(Checksum));
  value.truncate(size - sizeof(Checksum));
  if (!std::ranges::equal(stated, checksum(key, value.bytes()))) return std::nullopt;
  return value;
}

void CacheStore::save(std::string key, ByteBuffer value) {
  if (value.empty() || value.size() + sizeof(Checksum) > largest_entry()) return;
  const auto backlog = backlog_.lock();
  backlog->entries.emplace_back(std::move(key), std::move(value));
  if (backlog->has_writer) return;
  // Not the loop's pool: its work keeps a program running, and waits behind the program's own.
  try {
    std::thread([self = shared_from_this()] { self->write_queued(); }).detach();
    backlog->has_writer = true;
  } catch (const std::system_error&) {
    writable_ = false;
    backlog->entries.clear();
  }
}

void CacheStore::flush() {
  auto backlog = backlog_.lock();
  backlog.wait(written_, [&] { return !backlog->has_writer; });
}

void CacheStore::write_queued() {
  while (std::optional<Entry> entry = next_to_write()) {
    if (writable_) writable_ = write(*std::move(entry));
  }
}

// If there is none, the writing thread must end, and the next save() starts another.
std::optional<CacheStore::Entry> CacheStore::next_to_write() {
  const auto backlog = backlog_.lock();
  if (backlog->entries.empty()) {
    backlog->has_writer = false;
    written_.notify_all();
    return std::nullopt;
  }
  Entry entry = std::move(backlog->entries.front());
  backlog->entries.pop_front();
  return entry;
}

bool CacheStore::write(Entry entry) {
  entry.value.append(checksum(entry.key, entry.value.bytes()));
  if (!make_room(entry.value.size())) return false;
  // Containers that share a folder may share thread ids too.
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  const std::string draft =
      entry.key + "." + std::to_string(::gettid()) + "." + std::to_string(now);
  const int folder = folder_.get();
  const Fd file(
      ::openat(folder, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | kFileFlags, kFileMode));
  if (!file) return false;
  const bool written = write_whole(file, entry.value.bytes()) &&
                       ::renameat(folder, draft.c_str(), folder, entry.key.c_str()) == 0;
  if (!written) ::unlinkat(folder, draft.c_str(), 0);
  return written;
}

bool CacheStore::make_room(size_t size) {
  const Fd tally(
      ::openat(folder_.get(), kTally, O_WRONLY | O_CREAT | O_APPEND | kFileFlags, kFileMode));
  const off_t used = ::lseek(tally.get(), 0, SEEK_END);
  if (used < 0) return false;
  // With no tally yet, nothing is known of what the folder holds.
  if (used == 0 || used + blocks_for(size) > limit_ / kBlock) {
    const size_t left = evict_down_to((limit_ - largest_entry()) / kBlock);
    if (::ftruncate(tally.get(), static_cast<off_t>(left)) != 0) return false;
  }
  return write_whole(tally, as_bytes(std::string(blocks_for(size), '\0')));
}

// Returns the blocks that are left. Drafts that a killed process left behind go the same way.
size_t CacheStore::evict_down_to(size_t blocks) {
  struct File {
    std::pair<time_t, long> last_used;
    size_t blocks;
    std::string name;
  };
  std::vector<File> files;
  size_t used = 0;
  const int folder = folder_.get();
  const CPointer<DIR, ::closedir> listing(
      ::fdopendir(::openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)));
  if (!listing) return limit_ / kBlock;
  while (const dirent* item = ::readdir(listing.get())) {
    struct stat status{};
    if (!starts_with_cache_key(item->d_name) ||
        ::fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
      continue;
    }
    files.emplace_back(std::pair(status.st_atim.tv_sec, status.st_atim.tv_nsec),
                       blocks_for(status.st_size), item->d_name);
    used += files.back().blocks;
  }
  std::ranges::sort(files, {}, &File::last_used);
  for (const File& file : files) {
    if (used <= blocks) break;
    ::unlinkat(folder, file.name.c_str(), 0);
    used -= file.blocks;
  }
  return used;
}

}  // namespace gyre::modules
