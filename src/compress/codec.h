#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"

namespace gyre::compress {

enum class Format {
  kDeflate,
  kGzip,
  kDeflateRaw,
  kInflate,
  kGunzip,
  kInflateRaw,
  kUnzip,
  kBrotliEncode,
  kBrotliDecode,
  kZstdEncode,
  kZstdDecode,
  kLast = kZstdDecode
};

struct Settings {
  Format format = Format::kDeflate;
  std::optional<SharedBytes> dictionary;
  // Whether anything after the first compressed stream is an error.
  bool reject_trailing = false;
  // For zlib.
  int level = -1;
  int window_bits = 15;
  int memory_level = 8;
  int strategy = 0;
  // For Brotli and Zstandard, under the library's own numbers.
  std::vector<std::pair<int, int64_t>> parameters;
  std::optional<uint64_t> pledged_size;

  Bytes dictionary_bytes() const { return dictionary ? dictionary->bytes : Bytes(); }
};

// One direction of one format. `flush` is the library's own number.
class Codec {
 public:
  static Result<std::unique_ptr<Codec>> create(const Settings& settings);

  Codec() = default;
  Codec(const Codec&) = delete;
  virtual ~Codec() = default;

  // Takes from the front of `input` and fills the front of `output`, shortening both. Room left in
  // `output` means that there is no more to do; input left as well follows the end of the stream.
  virtual Result<void> run(Bytes& input, MutableBytes& output, int flush) = 0;
  // Starts a new stream.
  virtual Result<void> reset() = 0;
  // Only deflate can change these, and only after a flush.
  virtual Result<void> tune(int /*level*/, int /*strategy*/) { return {}; }
  // An estimate.
  virtual size_t memory_size() const = 0;
};

// Each needs reset() before its first use.
std::unique_ptr<Codec> new_deflater(const Settings& settings);
std::unique_ptr<Codec> new_inflater(const Settings& settings);
std::unique_ptr<Codec> new_brotli_encoder(const Settings& settings);
std::unique_ptr<Codec> new_brotli_decoder(const Settings& settings);
std::unique_ptr<Codec> new_zstd_encoder(const Settings& settings);
std::unique_ptr<Codec> new_zstd_decoder(const Settings& settings);

Failure codec_failure(std::string code, int number, std::string message);
Failure init_failure(std::string message = "Initialization failed");
Failure truncated_input();

uint32_t crc32(uint32_t so_far, Bytes bytes);

}  // namespace gyre::compress
