#include "connection/outgoing.h"

namespace gyre::connection {
namespace {

constexpr size_t kLarge = 8 * 1024;
// One write of very many small pieces should not cost that memory for good.
constexpr size_t kMostKept = 1024 * 1024;

}  // namespace

Outgoing& Outgoing::start() {
  if (joined_.size() > kMostKept) joined_ = {};
  joined_.clear();
  large_.clear();
  return *this;
}

std::optional<size_t> Outgoing::add(v8::Isolate* isolate, engine::Value data, bool latin1) {
  if (data->IsString()) {
    const auto string = data.As<v8::String>();
    const auto encode = latin1 ? engine::append_latin1 : engine::append_utf8;
    if (static_cast<size_t>(string->Length()) < 8 * kLarge) {
      const size_t before = joined_.size();
      encode(isolate, string, joined_);
      return joined_.size() - before;
    }
    const auto encoded = std::make_shared<ByteBuffer>();
    encode(isolate, string, *encoded);
    large_.push_back({joined_.size(), {encoded->bytes(), encoded}});
    return encoded->size();
  }
  const std::optional<MutableBytes> bytes = engine::borrow_bytes(data);
  if (!bytes) return std::nullopt;
  if (bytes->size() < kLarge) {
    joined_.append(*bytes);
  } else {
    large_.push_back({joined_.size(), *engine::share_bytes(data)});
  }
  return bytes->size();
}

std::span<const SharedBytes> Outgoing::chunks() {
  size_t done = 0;
  const auto add_joined = [&](size_t end) {
    if (end > done) chunks_.push_back({joined_.bytes().subspan(done, end - done)});
    done = end;
  };
  for (Large& large : large_) {
    add_joined(large.offset);
    chunks_.push_back(std::move(large.bytes));
  }
  add_joined(joined_.size());
  return chunks_;
}

}  // namespace gyre::connection
