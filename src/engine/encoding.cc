#include "engine/encoding.h"

#include "engine/strings.h"

namespace gyre::engine {
namespace {

// From this many bytes a string keeps the memory that it was decoded into, which saves a copy.
constexpr size_t kWorthAdopting = 256 * 1024;

template <class Resource, class Char>
class Adopted final : public Resource {
 public:
  explicit Adopted(ByteBuffer storage) : bytes_(storage.release()) {}
  ~Adopted() override { std::free(bytes_.data()); }

  const Char* data() const override { return reinterpret_cast<const Char*>(bytes_.data()); }
  size_t length() const override { return bytes_.size() / sizeof(Char); }

 private:
  MutableBytes bytes_;
};

v8::MaybeLocal<v8::String> make(v8::Isolate* isolate, std::string_view chars, ByteBuffer& storage) {
  if (storage.size() >= kWorthAdopting) {
    using Resource = Adopted<v8::String::ExternalOneByteStringResource, char>;
    return v8::String::NewExternalOneByte(isolate, new Resource(std::move(storage)));
  }
  return v8::String::NewFromOneByte(isolate, as_bytes(chars).data(), v8::NewStringType::kNormal,
                                    chars.size());
}

v8::MaybeLocal<v8::String> make(v8::Isolate* isolate, std::u16string_view chars,
                                ByteBuffer& storage) {
  if (storage.size() >= kWorthAdopting) {
    using Resource = Adopted<v8::String::ExternalStringResource, uint16_t>;
    return v8::String::NewExternalTwoByte(isolate, new Resource(std::move(storage)));
  }
  return v8::String::NewFromTwoByte(isolate, reinterpret_cast<const uint16_t*>(chars.data()),
                                    v8::NewStringType::kNormal, chars.size());
}

}  // namespace

Result<v8::Local<v8::String>> new_string(v8::Isolate* isolate, text::Decoded decoded) {
  if (text::length(decoded.chars) > v8::String::kMaxLength) return string_too_long();
  const auto make_string = [&](auto chars) { return make(isolate, chars, decoded.storage); };
  return std::visit(make_string, decoded.chars).ToLocalChecked();
}

Result<v8::Local<v8::String>> decode(v8::Isolate* isolate, Bytes bytes, text::Encoding encoding) {
  if (text::min_length(bytes.size(), encoding) > v8::String::kMaxLength) return string_too_long();
  return new_string(isolate, text::from_bytes(bytes, encoding));
}

void encode(v8::Isolate* isolate, v8::Local<v8::String> string, text::Encoding encoding,
            ByteBuffer& to) {
  text::append_bytes(StringChars(isolate, string).get(), encoding, to);
}

}  // namespace gyre::engine
