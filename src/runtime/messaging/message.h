#pragma once

// The structured clone algorithm. V8 does the language's own types, and asks lib/ about the rest.

#include <v8-wasm.h>

#include <any>
#include <vector>

#include "engine/native_value.h"
#include "runtime/realm.h"

namespace gyre::runtime {

// The functions of lib/ that know its classes; bindings/threads/clone.cc describes them.
struct CloneHooks {
  Callback refuse;
  Callback pack;
  Callback unpack;
  Callback send;
  Callback receive;
  v8::Global<v8::Symbol> codec_key;
  // These two spare most objects their look-ups.
  v8::Global<v8::Value> plain_prototype;
  v8::Global<v8::Private> uncloneable_key;  // Empty until something is marked.
};

// Something with a single owner, such as a descriptor, on its way to another thread. A message
// empties the parcel that it is given, so dropping the message ends the content at once.
struct Parcel {
  template <class T>
  static std::shared_ptr<Parcel> of(T content) {
    return std::make_shared<Parcel>(std::make_shared<T>(std::move(content)));
  }

  template <class T>
  Result<T> take() {
    const auto* held = std::any_cast<std::shared_ptr<T>>(&content);
    if (!held) return fail("ERR_INVALID_STATE", "The transferred object has already been taken");
    T taken = std::move(**held);
    content.reset();
    return taken;
  }

  std::any content;
};

// What moves to the receiver in place of being copied.
struct Transfers {
  std::vector<v8::Local<v8::ArrayBuffer>> buffers;
  std::vector<v8::Local<v8::Object>> objects;
};

// A value that belongs to no isolate. One with no transfers may be read by many threads at once.
class Message {
 public:
  static Result<Message> write(Realm& realm, engine::Value value,
                               const std::optional<Transfers>& transfers);
  // Makes the value in the current context.
  Result<engine::Value> read(Realm& realm);

 private:
  class Writer;
  class Reader;
  struct Encoded {
    std::unique_ptr<uint8_t, void (*)(void*)> bytes{nullptr, std::free};
    size_t size = 0;
  };

  Encoded value_;
  Encoded transferred_objects_;  // Written last and read first.
  std::vector<std::shared_ptr<v8::BackingStore>> transferred_buffers_;
  std::vector<std::shared_ptr<v8::BackingStore>> shared_buffers_;
  std::vector<v8::CompiledWasmModule> wasm_modules_;
  std::vector<engine::NativeValue> native_values_;
};

}  // namespace gyre::runtime

template <>
inline constexpr auto gyre::engine::kFields<gyre::runtime::Transfers> = std::tuple{
    field("buffers", &runtime::Transfers::buffers), field("objects", &runtime::Transfers::objects)};
