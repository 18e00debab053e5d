#include "text/punycode.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace gyre::text {
namespace {

constexpr std::string_view kDigits = "abcdefghijklmnopqrstuvwxyz0123456789";
constexpr int64_t kBase = 36;
constexpr uint32_t kFirstNonBasic = 0x80;

Failure overflow() { return fail_range("", "Overflow: input needs wider integers to process"); }

// Numbers of variable length, whose thresholds adapt to the last one coded.
class DeltaCoder {
 public:
  void write(int64_t delta, size_t length, std::string& to) {
    int64_t rest = delta;
    for (int place = 1; rest >= threshold(place); place++) {
      const int64_t least = threshold(place);
      to += kDigits[least + (rest - least) % (kBase - least)];
      rest = (rest - least) / (kBase - least);
    }
    to += kDigits[rest];
    adapt(delta, length);
  }

  Result<int64_t> read(std::string_view& from, size_t length) {
    int64_t delta = 0;
    for (int64_t place = 1, weight = 1;; weight *= kBase - threshold(place++)) {
      const size_t digit =
          from.empty()
              ? kDigits.npos
              : kDigits.find(static_cast<char>(std::tolower(static_cast<uint8_t>(from.front()))));
      if (digit == kDigits.npos) return fail_range("", "Invalid input");
      from.remove_prefix(1);
      delta += static_cast<int64_t>(digit) * weight;
      if (delta > INT32_MAX) return overflow();
      if (std::cmp_less(digit, threshold(place))) break;
    }
    adapt(delta, length);
    return delta;
  }

 private:
  int64_t threshold(int64_t place) const {
    return std::clamp<int64_t>(place * kBase - bias_, 1, 26);
  }

  // Section 6.1.
  void adapt(int64_t delta, size_t length) {
    delta /= std::exchange(damping_, 2);
    delta += delta / static_cast<int64_t>(length);
    for (bias_ = 0; delta > 455; delta /= kBase - 1) bias_ += kBase;
    bias_ += kBase * delta / (delta + 38);
  }

  int64_t bias_ = 72;
  int64_t damping_ = 700;
};

}  // namespace

Result<std::string> punycode_encode(const std::vector<uint32_t>& code_points) {
  std::string encoded;
  std::set<uint32_t> non_basic;
  for (const uint32_t point : code_points) {
    if (point < kFirstNonBasic)
      encoded += static_cast<char>(point);
    else
      non_basic.insert(point);
  }
  size_t placed = encoded.size();
  if (placed > 0) encoded += '-';

  DeltaCoder coder;
  int64_t delta = 0;
  uint32_t next = kFirstNonBasic;
  for (const uint32_t current : non_basic) {
    delta += static_cast<int64_t>((current - next) * (placed + 1));
    for (const uint32_t point : code_points) {
      if (point < current) delta++;
      if (delta > INT32_MAX) return overflow();
      if (point == current) coder.write(std::exchange(delta, 0), ++placed, encoded);
    }
    delta++;
    next = current + 1;
  }
  return encoded;
}

Result<std::vector<uint32_t>> punycode_decode(std::string_view encoded) {
  std::vector<uint32_t> code_points;
  if (const size_t dash = encoded.rfind('-'); dash != encoded.npos && dash > 0) {
    for (const uint8_t basic : encoded.substr(0, dash)) {
      if (basic >= kFirstNonBasic)
        return fail_range("", "Illegal input >= 0x80 (not a basic code point)");
      code_points.push_back(basic);
    }
    encoded.remove_prefix(dash + 1);
  }

  DeltaCoder coder;
  for (int64_t point = kFirstNonBasic, position = 0; !encoded.empty(); position++) {
    const auto length = static_cast<int64_t>(code_points.size() + 1);
    position += GYRE_TRY(coder.read(encoded, length));
    point += position / length;
    position %= length;
    if (point > INT32_MAX) return overflow();
    code_points.insert(code_points.begin() + position, point);
  }
  return code_points;
}

}  // namespace gyre::text
