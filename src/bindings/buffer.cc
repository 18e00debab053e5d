// Buffer's memory, codecs and searches. Ranges are clamped to the bytes that exist.

#include <v8-debug.h>

#include <cstring>

#include "engine/binding.h"
#include "engine/encoding.h"
#include "engine/fast_call.h"
#include "engine/read_bytes.h"
#include "text/search.h"

namespace gyre::bindings {
namespace {

using String = v8::Local<v8::String>;
using engine::ReadBytes;
using text::Encoding;

template <class Span>
Span range(const Span& bytes, size_t start, size_t end) {
  end = std::min(end, bytes.size());
  return start < end ? bytes.subspan(start, end - start) : Span();
}

Result<v8::Local<v8::ArrayBuffer>> allocate(v8::Isolate* isolate, size_t size) {
  auto buffer =
      v8::ArrayBuffer::MaybeNew(isolate, size, v8::BackingStoreInitializationMode::kUninitialized);
  if (buffer.IsEmpty())
    return fail_range("ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory");
  return buffer.ToLocalChecked();
}

size_t padding(Bytes bytes, uint32_t alignment) {
  return -reinterpret_cast<uintptr_t>(bytes.data()) & (alignment - 1);
}

size_t byte_length(v8::Isolate* isolate, String string, Encoding encoding) {
  return text::byte_length(engine::StringChars(isolate, string).get(), encoding);
}

size_t write(v8::Isolate* isolate, MutableBytes into, size_t start, size_t end, String string,
             Encoding encoding) {
  const engine::StringChars chars(isolate, string);
  return text::to_bytes(chars.get(), encoding, range(into, start, end));
}

double byte_length_fast(engine::Value, const engine::FlatText& text, uint32_t encoding) {
  return static_cast<double>(text::byte_length(text.view(), static_cast<Encoding>(encoding)));
}
const engine::FastCall kByteLengthFast(engine::run_export<byte_length>, byte_length_fast);

// Only the fast form of this ever gives up.
size_t try_write(v8::Isolate* isolate, MutableBytes into, size_t start, size_t end, String string,
                 Encoding encoding) {
  return write(isolate, into, start, end, string, encoding);
}

double try_write_fast(engine::Value, engine::Value into, double start, double end,
                      const engine::FlatText& text, uint32_t encoding) {
  constexpr double kGaveUp = -1;
  if (!into->IsArrayBufferView() || !(start >= 0 && start <= end && end < 0x1p53)) return kGaveUp;
  const v8::HandleScope scope(v8::Isolate::GetCurrent());
  // V8 gives a copy of an array that it keeps inside the object, and lending that would allocate.
  std::array<uint8_t, 64> copy;
  const auto bytes = into.As<v8::ArrayBufferView>()->GetContents({copy.data(), copy.size()});
  if (bytes.data() == copy.data()) return kGaveUp;
  const MutableBytes room = range(MutableBytes(bytes.data(), bytes.size()),
                                  static_cast<size_t>(start), static_cast<size_t>(end));
  return static_cast<double>(text::to_bytes(text.view(), static_cast<Encoding>(encoding), room));
}
const engine::FastCall kTryWriteFast(engine::run_export<try_write>, try_write_fast);

Result<String> decode(v8::Isolate* isolate, const ReadBytes& bytes, size_t start, size_t end,
                      Encoding encoding) {
  return engine::decode(isolate, range(bytes.get(), start, end), encoding);
}

int compare(const ReadBytes& left, const ReadBytes& right) {
  const auto order = as_text(left.get()) <=> as_text(right.get());
  return int{order > 0} - int{order < 0};
}

size_t copy(Bytes source, size_t start, size_t end, MutableBytes target, size_t target_start) {
  source = range(source, start, end);
  target = range(target, target_start, target_start + source.size());
  if (!target.empty()) std::memmove(target.data(), source.data(), target.size());
  return target.size();
}

size_t copy_argument(const ReadBytes& source, size_t start, size_t end, MutableBytes target,
                     size_t target_start) {
  return copy(source.get(), start, end, target, target_start);
}

// Each pass doubles what is filled.
void fill(MutableBytes bytes, size_t start, size_t end, Bytes pattern) {
  bytes = range(bytes, start, end);
  size_t filled = copy(pattern, 0, pattern.size(), bytes, 0);
  while (filled > 0 && filled < bytes.size()) filled += copy(bytes, 0, filled, bytes, filled);
}

int64_t find(Bytes haystack, size_t start, size_t end, Bytes needle, bool last, bool wide) {
  if (needle.empty()) return static_cast<int64_t>(start);
  const auto search = last ? text::find_last : text::find_first;
  const std::optional<size_t> found = search(range(haystack, start, end), needle, wide ? 2 : 1);
  return found ? static_cast<int64_t>(start + *found) : -1;
}

int64_t find_byte(Bytes haystack, size_t start, size_t end, uint8_t byte, bool last) {
  return find(haystack, start, end, {&byte, 1}, last, false);
}

template <class Word>
void swap_bytes(MutableBytes bytes) {
  for (size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, bytes.data() + at, sizeof word);
    word = std::byteswap(word);
    std::memcpy(bytes.data() + at, &word, sizeof word);
  }
}

std::variant<Result<String>, text::Base64Fault> atob(v8::Isolate* isolate, String string) {
  ByteBuffer bytes;
  const auto fault = text::decode_strict_base64(engine::StringChars(isolate, string).get(), bytes);
  if (fault != text::Base64Fault::kNone) return fault;
  return engine::new_string(isolate, text::Decoded{bytes.text(), std::move(bytes)});
}

std::optional<Result<String>> btoa(v8::Isolate* isolate, String string) {
  if (!string->ContainsOnlyOneByte()) return std::nullopt;
  ByteBuffer bytes;
  engine::append_latin1(isolate, string, bytes);
  return engine::decode(isolate, bytes.bytes(), Encoding::kBase64);
}

std::vector<std::string> calling_scripts(v8::Isolate* isolate, uint8_t limit) {
  const auto trace = v8::StackTrace::CurrentStackTrace(isolate, limit);
  std::vector<std::string> names;
  for (int i = 0; i < trace->GetFrameCount(); i++) {
    const String name = trace->GetFrame(isolate, i)->GetScriptName();
    names.push_back(name.IsEmpty() ? "" : engine::to_utf8(isolate, name));
  }
  return names;
}

constexpr engine::Export kExports[] = {
    engine::enumeration<Encoding>("Encoding"),
    // Not zeroed.
    engine::function<allocate>("allocate(size)"),
    // How many bytes to skip for an address that is a multiple of `alignment`, a power of two.
    engine::function<padding>("padding(bytes, alignment)"),
    engine::function<byte_length>("byteLength(text, encoding)"),
    // Returns the count of bytes written.
    engine::function<write>("write(into, start, end, text, encoding)"),
    // The same, and quicker from optimised code, where it may instead return -1 and do nothing.
    engine::function<try_write>("tryWrite(into, start, end, text, encoding)"),
    engine::function<decode>("decode(bytes, start, end, encoding)"),
    engine::function<compare>("compare(left, right): -1 | 0 | 1"),
    engine::function<copy_argument>("copy(source, start, end, target, targetStart)"),
    engine::function<fill>("fill(bytes, start, end, pattern)"),
    // A match lies wholly in the range; a `wide` one begins an even distance from `start`. -1 if
    // there is none.
    engine::function<find>("find(haystack, start, end, needle, last, wide)"),
    engine::function<find_byte>("findByte(haystack, start, end, byte, last)"),
    engine::function<swap_bytes<uint16_t>>("swap16(bytes)"),
    engine::function<swap_bytes<uint32_t>>("swap32(bytes)"),
    engine::function<swap_bytes<uint64_t>>("swap64(bytes)"),
    engine::function<text::is_ascii>("isAscii(bytes)"),
    engine::function<text::is_utf8>("isUtf8(bytes)"),
    // A number says what is wrong with the input.
    engine::function<atob>("atob(base64)"),
    // Undefined if a character is beyond Latin-1.
    engine::function<btoa>("btoa(latin1)"),
    // The script of each stack frame, the caller's first.
    engine::function<calling_scripts>("callingScripts(limit)"),
    engine::constant("BAD_BASE64_LENGTH", text::Base64Fault::kBadLength),
    engine::constant("MAX_STRING_LENGTH", v8::String::kMaxLength),
};
const engine::Binding kBinding("buffer", kExports);

}  // namespace
}  // namespace gyre::bindings
