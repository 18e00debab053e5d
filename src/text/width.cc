#include "text/width.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace gyre::text {
namespace {

constexpr UChar32 kSoftHyphen = 0xAD;

size_t columns_of(UChar32 character) {
  constexpr uint32_t kInvisible = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ME_MASK | U_GC_MN_MASK;
  const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  if (width == U_EA_WIDE || width == U_EA_FULLWIDTH) return 2;
  if (u_hasBinaryProperty(character, UCHAR_EMOJI_PRESENTATION)) return 2;
  return character != kSoftHyphen && (U_GET_GC_MASK(character) & kInvisible) != 0 ? 0 : 1;
}

}  // namespace

size_t display_width(std::string_view utf8) {
  size_t columns = 0;
  for (size_t at = 0; at < utf8.size();) {
    UChar32 character = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
    U8_NEXT_OR_FFFD(utf8.data(), at, utf8.size(), character);
    columns += columns_of(character);
  }
  return columns;
}

}  // namespace gyre::text
