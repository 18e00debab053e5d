#include "serve/output/backlog.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>

namespace gyre::serve {
namespace {

constexpr size_t kChunkSize = size_t{64} << 10;

}  // namespace

bool Backlog::push(std::string_view text) {
  const bool fits = file_start_ == file_end_ && chunk_bytes_ + text.size() <= limits_.memory;
  if (!fits && !empty()) return push_to_file(text);
  if (chunks_.empty() || chunks_.back().size() + text.size() > kChunkSize) chunks_.emplace_back();
  chunks_.back() += text;
  chunk_bytes_ += text.size();
  return true;
}

bool Backlog::push_to_file(std::string_view text) {
  if (file_end_ - file_start_ + text.size() > limits_.file) return false;
  if (!file_) {
    // Not /tmp, which is often in memory.
    const char* folder = std::getenv("TMPDIR");
    file_ = Fd(open(folder ? folder : "/var/tmp", O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600));
  }
  uint64_t end = file_end_;
  while (!text.empty()) {
    const size_t offset = end % limits_.file;
    const ssize_t count =
        pwrite(file_.get(), text.data(), std::min(text.size(), limits_.file - offset), offset);
    if (count <= 0) return false;
    text.remove_prefix(count);
    end += count;
  }
  file_end_ = end;
  return true;
}

std::string Backlog::pop() {
  if (!chunks_.empty()) {
    std::string chunk = std::move(chunks_.front());
    chunks_.pop_front();
    chunk_bytes_ -= chunk.size();
    return chunk;
  }
  const size_t offset = file_start_ % limits_.file;
  std::string chunk(std::min({kChunkSize, file_end_ - file_start_, limits_.file - offset}), '\0');
  file_start_ += chunk.size();
  chunk.resize(std::max<ssize_t>(pread(file_.get(), chunk.data(), chunk.size(), offset), 0));
  if (file_start_ == file_end_) {
    file_ = {};
    file_start_ = file_end_ = 0;
  }
  return chunk;
}

}  // namespace gyre::serve
