// Deflate, with zlib's wrapper, gzip's or none. zlib-ng is zlib with SIMD.

#include <zlib-ng.h>

#include "compress/codec.h"

namespace gyre::compress {
namespace {

// zlib counts in 32 bits.
constexpr size_t kMaxStep = 1 << 30;

const char* status_name(int status) {
  switch (status) {
    case Z_NEED_DICT:
      return "Z_NEED_DICT";
    case Z_DATA_ERROR:
      return "Z_DATA_ERROR";
    case Z_MEM_ERROR:
      return "Z_MEM_ERROR";
    case Z_BUF_ERROR:
      return "Z_BUF_ERROR";
    default:
      return "Z_STREAM_ERROR";
  }
}

// zlib reads the wrapper from the window size.
int coded_window_bits(Format format, int bits) {
  switch (format) {
    case Format::kGzip:
    case Format::kGunzip:
      return bits + 16;
    case Format::kUnzip:
      return bits + 32;
    case Format::kDeflateRaw:
      return -std::max(bits, 9);
    case Format::kInflateRaw:
      return bits == 0 ? -MAX_WBITS : -bits;
    default:
      return bits;
  }
}

class ZlibCodec : public Codec {
 protected:
  explicit ZlibCodec(const Settings& settings)
      : format_(settings.format), dictionary_(settings.dictionary_bytes()) {}

  // Z_BUF_ERROR only says that nothing could be done, so it comes back as Z_OK.
  int advance(auto step, Bytes& input, MutableBytes& output, int flush) {
    while (true) {
      const size_t offered = std::min(input.size(), kMaxStep);
      const size_t room = std::min(output.size(), kMaxStep);
      const bool partial = offered < input.size() || room < output.size();
      stream_.next_in = input.data();
      stream_.avail_in = offered;
      stream_.next_out = output.data();
      stream_.avail_out = room;
      const int status = step(&stream_, offered < input.size() ? Z_NO_FLUSH : flush);
      input = input.subspan(offered - stream_.avail_in);
      output = output.subspan(room - stream_.avail_out);
      if (status != Z_OK && status != Z_BUF_ERROR) return status;
      if (!partial || output.empty() || (input.empty() && stream_.avail_out > 0)) return Z_OK;
    }
  }

  Failure failure(int status) const {
    return codec_failure(status_name(status), status, stream_.msg ? stream_.msg : "zlib error");
  }

  zng_stream stream_{};
  Format format_;
  ByteBuffer dictionary_;
};

// zlib-ng's level 1 has only fixed codes, so its output is half as large again as zlib's. Its level
// 2 is what zlib calls 1.
int own_level(int level) { return level == Z_BEST_SPEED ? 2 : level; }

class Deflater final : public ZlibCodec {
 public:
  explicit Deflater(const Settings& settings)
      : ZlibCodec(settings),
        ready_(zng_deflateInit2(&stream_, own_level(settings.level), Z_DEFLATED,
                                coded_window_bits(format_, settings.window_bits),
                                settings.memory_level, settings.strategy) == Z_OK) {}
  ~Deflater() override { zng_deflateEnd(&stream_); }

  Result<void> run(Bytes& input, MutableBytes& output, int flush) override {
    const int status = advance(zng_deflate, input, output, flush);
    if (status != Z_OK && status != Z_STREAM_END) return failure(status);
    return {};
  }

  Result<void> reset() override {
    if (!ready_) return init_failure();
    if (std::exchange(used_, true)) zng_deflateReset(&stream_);
    // The gzip format has no place to name a dictionary.
    if (!dictionary_.empty() && format_ != Format::kGzip)
      zng_deflateSetDictionary(&stream_, dictionary_.data(), dictionary_.size());
    return {};
  }

  Result<void> tune(int level, int strategy) override {
    // After a flush there is nothing to write, but zlib still wants somewhere to write it.
    static uint8_t nowhere;
    stream_.avail_in = stream_.avail_out = 0;
    stream_.next_out = &nowhere;
    const int status = zng_deflateParams(&stream_, own_level(level), strategy);
    if (status != Z_OK)
      return codec_failure(status_name(status), status, "Failed to set parameters");
    return {};
  }

  size_t memory_size() const override { return 340 * 1024; }

 private:
  bool ready_;
  bool used_ = false;
};

class Inflater final : public ZlibCodec {
 public:
  explicit Inflater(const Settings& settings)
      : ZlibCodec(settings),
        ready_(zng_inflateInit2(&stream_, coded_window_bits(format_, settings.window_bits)) ==
               Z_OK),
        single_member_(settings.reject_trailing) {}
  ~Inflater() override { zng_inflateEnd(&stream_); }

  Result<void> run(Bytes& input, MutableBytes& output, int flush) override {
    while (!output.empty()) {
      if (state_ == State::kEnded && !input.empty()) begin_next_member(input.front());
      if (state_ != State::kReading) return {};
      if (stream_.total_in == 0 && !input.empty())
        gzip_ = format_ != Format::kInflateRaw && input.front() == kGzipMagic;

      // The flush mode changes nothing that inflate writes.
      const int status = advance(zng_inflate, input, output, Z_NO_FLUSH);
      if (status == Z_OK) break;
      if (status == Z_STREAM_END) {
        state_ = State::kEnded;
      } else if (status != Z_NEED_DICT) {
        return failure(status);
      } else if (!use_dictionary()) {
        return codec_failure("Z_NEED_DICT", status,
                             dictionary_.empty() ? "Missing dictionary" : "Bad dictionary");
      }
    }
    if (flush == Z_FINISH && !output.empty()) return truncated_input();
    return {};
  }

  Result<void> reset() override {
    if (!ready_) return init_failure();
    zng_inflateReset(&stream_);
    state_ = State::kReading;
    if (format_ == Format::kInflateRaw) use_dictionary();
    return {};
  }

  size_t memory_size() const override { return 44 * 1024; }

 private:
  static constexpr uint8_t kGzipMagic = 0x1f;
  enum class State { kReading, kEnded, kTrailing };

  bool use_dictionary() {
    return !dictionary_.empty() &&
           zng_inflateSetDictionary(&stream_, dictionary_.data(), dictionary_.size()) == Z_OK;
  }

  // A gzip file may have many members, and zeros after them.
  void begin_next_member(uint8_t first_byte) {
    state_ = gzip_ && !single_member_ && first_byte != 0 ? State::kReading : State::kTrailing;
    if (state_ == State::kReading) zng_inflateReset(&stream_);
  }

  bool ready_;
  bool single_member_;
  bool gzip_ = false;
  State state_ = State::kReading;
};

}  // namespace

std::unique_ptr<Codec> new_deflater(const Settings& settings) {
  return std::make_unique<Deflater>(settings);
}

std::unique_ptr<Codec> new_inflater(const Settings& settings) {
  return std::make_unique<Inflater>(settings);
}

uint32_t crc32(uint32_t so_far, Bytes bytes) {
  return bytes.empty() ? so_far : zng_crc32_z(so_far, bytes.data(), bytes.size());
}

}  // namespace gyre::compress
