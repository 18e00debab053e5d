#include "compress/codec.h"

namespace gyre::compress {
namespace {

std::unique_ptr<Codec> new_codec(const Settings& settings) {
  switch (settings.format) {
    case Format::kDeflate:
    case Format::kGzip:
    case Format::kDeflateRaw:
      return new_deflater(settings);
    case Format::kInflate:
    case Format::kGunzip:
    case Format::kInflateRaw:
    case Format::kUnzip:
      return new_inflater(settings);
    case Format::kBrotliEncode:
      return new_brotli_encoder(settings);
    case Format::kBrotliDecode:
      return new_brotli_decoder(settings);
    case Format::kZstdEncode:
      return new_zstd_encoder(settings);
    case Format::kZstdDecode:
      return new_zstd_decoder(settings);
  }
  std::unreachable();
}

}  // namespace

Result<std::unique_ptr<Codec>> Codec::create(const Settings& settings) {
  std::unique_ptr<Codec> codec = new_codec(settings);
  GYRE_TRY(codec->reset());
  return codec;
}

Failure codec_failure(std::string code, int number, std::string message) {
  return Failure(Error{.code = std::move(code), .message = std::move(message), .number = number});
}

Failure init_failure(std::string message) {
  return fail("ERR_ZLIB_INITIALIZATION_FAILED", std::move(message));
}

Failure truncated_input() { return codec_failure("Z_BUF_ERROR", -5, "unexpected end of file"); }

}  // namespace gyre::compress
