#include "text/charset.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

namespace gyre::text {
namespace {

// ICU's own substitute is U+001A in some character sets.
void write_replacement(const void*, UConverterToUnicodeArgs* arguments, const char*, int32_t,
                       UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"\ufffd", 1, 0, status);
}

}  // namespace

std::shared_ptr<CharsetDecoder> CharsetDecoder::open(const std::string& name, bool fatal) {
  UErrorCode status = U_ZERO_ERROR;
  UConverter* converter = ucnv_open(name.c_str(), &status);
  if (!converter) return nullptr;
  ucnv_setToUCallBack(converter, fatal ? UCNV_TO_U_CALLBACK_STOP : write_replacement, nullptr,
                      nullptr, nullptr, &status);
  return std::make_shared<CharsetDecoder>(converter);
}

CharsetDecoder::~CharsetDecoder() { ucnv_close(converter_); }

std::optional<Decoded> CharsetDecoder::decode(Bytes bytes, bool last) {
  const char* from = bytes.empty() ? "" : as_text(bytes).data();
  const char* const end = from + bytes.size();
  ByteBuffer storage;
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    const size_t room = end - from + 8;
    auto* const start = reinterpret_cast<char16_t*>(storage.reserve(room * 2).data());
    char16_t* to = start;
    status = U_ZERO_ERROR;
    ucnv_toUnicode(converter_, &to, start + room, &from, end, nullptr, last, &status);
    storage.commit((to - start) * 2);
  }
  if (U_FAILURE(status)) {
    ucnv_resetToUnicode(converter_);
    return std::nullopt;
  }
  return Decoded{
      std::u16string_view(reinterpret_cast<char16_t*>(storage.data()), storage.size() / 2),
      std::move(storage)};
}

}  // namespace gyre::text
