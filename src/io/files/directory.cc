#include "io/files/directory.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/fd.h"
#include "io/files/call.h"

namespace gyre::io::files {
namespace {

constexpr size_t kUsualCount = 64;

uv_dirent_type_t type_of(int directory, const dirent& entry) {
  unsigned type = entry.d_type;
  struct stat status{};
  // Some file systems keep no types in their directories.
  if (type == DT_UNKNOWN && fstatat(directory, entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
    type = IFTODT(status.st_mode);
  }
  switch (type) {
    case DT_REG:
      return UV_DIRENT_FILE;
    case DT_DIR:
      return UV_DIRENT_DIR;
    case DT_LNK:
      return UV_DIRENT_LINK;
    case DT_FIFO:
      return UV_DIRENT_FIFO;
    case DT_SOCK:
      return UV_DIRENT_SOCKET;
    case DT_CHR:
      return UV_DIRENT_CHAR;
    case DT_BLK:
      return UV_DIRENT_BLOCK;
    default:
      return UV_DIRENT_UNKNOWN;
  }
}

// Gives null at the end, with errno 0, or on failure.
const dirent* read_entry(DIR* stream) {
  errno = 0;
  while (const dirent* entry = readdir(stream)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") return entry;
  }
  return nullptr;
}

void pack(const Path& prefix, const Entry& entry, bool typed, Listing& listing) {
  const char digit = static_cast<char>('0' + entry.type);
  if (typed) listing.append(std::string_view(&digit, 1));
  if (!prefix.bytes.empty()) {
    listing.append(prefix.bytes);
    listing.append("/");
  }
  listing.append(std::string_view(entry.name.c_str(), entry.name.size() + 1));
}

struct Branch {
  Path prefix;
  std::vector<std::pair<dev_t, ino_t>> links_followed;
};

// Gives nothing for a file, or for a link that would go round in a circle.
std::optional<Branch> descend(const Branch& branch, const Directory& directory,
                              const Entry& entry) {
  if (entry.type != UV_DIRENT_DIR && entry.type != UV_DIRENT_LINK) return std::nullopt;
  Branch below{branch.prefix / entry.name, branch.links_followed};
  if (entry.type == UV_DIRENT_DIR) return below;
  struct stat target{};
  if (fstatat(directory.fd(), entry.name.c_str(), &target, 0) < 0 || !S_ISDIR(target.st_mode))
    return std::nullopt;
  const std::pair identity(target.st_dev, target.st_ino);
  if (std::ranges::contains(below.links_followed, identity)) return std::nullopt;
  below.links_followed.push_back(identity);
  return below;
}

}  // namespace

Result<Directory> Directory::open(const Path& path, const char* syscall) {
  if (DIR* stream = opendir(path.c_str())) return Directory(stream, path);
  return system_error(errno, syscall, path.bytes);
}

Result<Directory> Directory::open_child(const std::string& name) const {
  Path path = path_ / name;
  Fd child(openat(fd(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  DIR* stream = child ? fdopendir(child.get()) : nullptr;
  if (!stream) return system_error(errno, "scandir", path.bytes);
  child.release();
  return Directory(stream, std::move(path));
}

Result<std::optional<Entry>> Directory::next() {
  if (const dirent* entry = read_entry(stream_.get())) {
    return Entry{entry->d_name, type_of(fd(), *entry)};
  }
  if (errno != 0) return system_error(errno, "scandir", path_.bytes);
  return std::nullopt;
}

Result<std::vector<Entry>> Directory::sorted_entries() {
  std::vector<Entry> entries;
  entries.reserve(kUsualCount);
  while (const dirent* entry = read_entry(stream_.get())) {
    entries.emplace_back(entry->d_name, type_of(fd(), *entry));
  }
  if (errno != 0) return system_error(errno, "scandir", path_.bytes);

  // Moving a string costs more than comparing two, so each moves only once.
  std::vector<Entry*> order(entries.size());
  std::ranges::transform(entries, order.begin(), [](Entry& entry) { return &entry; });
  std::ranges::sort(order, {}, &Entry::name);
  std::vector<Entry> sorted;
  sorted.reserve(order.size());
  for (Entry* entry : order) sorted.push_back(std::move(*entry));
  return sorted;
}

Result<Listing> list_directory(const Path& path, bool recursive, bool typed) {
  Listing listing;
  for (std::deque<Branch> waiting(1); !waiting.empty(); waiting.pop_front()) {
    const Branch& branch = waiting.front();
    const Path full = branch.prefix.bytes.empty() ? path : path / branch.prefix.bytes;
    Directory directory = GYRE_TRY(Directory::open(full, "scandir"));
    for (const Entry& entry : GYRE_TRY(directory.sorted_entries())) {
      pack(branch.prefix, entry, typed, listing);
      if (!recursive) continue;
      if (auto below = descend(branch, directory, entry)) waiting.push_back(*std::move(below));
    }
  }
  return listing;
}

Result<std::shared_ptr<DirectoryReader>> DirectoryReader::open(const Path& path, bool recursive) {
  return std::make_shared<DirectoryReader>(GYRE_TRY(Directory::open(path, "opendir")), recursive);
}

Result<Listing> DirectoryReader::read(size_t limit) {
  Listing listing;
  for (size_t count = 0; count < limit;) {
    if (!current_) {
      // Opening can fail, which must not lose the entries read so far.
      if (waiting_.empty() || count > 0) break;
      prefix_ = std::move(waiting_.front());
      waiting_.pop_front();
      current_ = GYRE_TRY(Directory::open(root_ / prefix_.bytes, "opendir"));
    }
    if (const std::optional<Entry> entry = GYRE_TRY(current_->next())) {
      pack(prefix_, *entry, true, listing);
      if (recursive_ && entry->type == UV_DIRENT_DIR) waiting_.push_back(prefix_ / entry->name);
      count++;
    } else {
      current_.reset();
    }
  }
  return listing;
}

void DirectoryReader::close() {
  current_.reset();
  waiting_.clear();
}

}  // namespace gyre::io::files
