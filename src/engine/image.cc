#include "engine/image.h"

#include <cstring>

#include "engine/binding.h"
#include "engine/fast_call.h"
#include "engine/lazy_value.h"

namespace gyre::engine {
namespace {

// An image is a count of modules, a table of sizes, and the blocks that have those sizes: each
// module's name, then the snapshot, then each module's source and code cache. Start-up reads the
// table and the names, and so touches no page of a module that it does not load.
constexpr size_t kAlignment = 8;  // V8 copies a code cache that is not aligned.

size_t padded(size_t size) { return (size + kAlignment - 1) / kAlignment * kAlignment; }

uint64_t take_number(Bytes& from) {
  uint64_t number = 0;
  std::memcpy(&number, from.data(), sizeof number);
  from = from.subspan(sizeof number);
  return number;
}

void append_number(ByteBuffer& to, uint64_t number) {
  to.append(Bytes(reinterpret_cast<const uint8_t*>(&number), sizeof number));
}

}  // namespace

Image::Image(Bytes serialized) {
  const size_t count = take_number(serialized);
  Bytes blocks = serialized.subspan((count * 3 + 1) * sizeof(uint64_t));
  const auto take_block = [&] {
    const Bytes block = blocks.first(take_number(serialized));
    blocks = blocks.subspan(padded(block.size()));
    return block;
  };
  for (size_t i = 0; i < count; i++) modules_.try_emplace(modules_.end(), as_text(take_block()));
  snapshot_ = take_block();
  for (auto& [name, module] : modules_) {
    module.source = as_text(take_block());
    module.code_cache = take_block();
  }
  link();
}

ByteBuffer Image::serialize() const {
  std::vector<Bytes> blocks;
  blocks.reserve(modules_.size() * 3 + 1);
  for (const auto& [name, module] : modules_) blocks.push_back(as_bytes(name));
  blocks.push_back(snapshot_);
  for (const auto& [name, module] : modules_) {
    blocks.push_back(as_bytes(module.source));
    blocks.push_back(module.code_cache);
  }

  ByteBuffer serialized;
  append_number(serialized, modules_.size());
  for (const Bytes block : blocks) append_number(serialized, block.size());
  for (const Bytes block : blocks) {
    serialized.append(block);
    serialized.append(std::string(padded(block.size()) - block.size(), '\0'));
  }
  return serialized;
}

void Image::link() {
  for (const auto& [name, binding] : Binding::all()) {
    for (const Export& entry : binding->exports()) {
      if (entry.callback)
        external_references_.push_back(reinterpret_cast<intptr_t>(entry.callback));
      if (const v8::CFunction* fast = FastCall::in_place_of(entry.callback)) {
        external_references_.push_back(reinterpret_cast<intptr_t>(fast->address));
        external_references_.push_back(reinterpret_cast<intptr_t>(fast->info));
      }
    }
  }
  for (const auto& [name, module] : modules_) {
    external_references_.push_back(reinterpret_cast<intptr_t>(&module));
  }
  external_references_.push_back(reinterpret_cast<intptr_t>(&read_lazy_value));
  external_references_.push_back(0);
}

}  // namespace gyre::engine
