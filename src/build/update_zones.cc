// The build step that brings ICU's time zones up to date, as the source text of its zoneinfo64
// resource. Usage: update-zones ZONEINFO_FOLDER OUTPUT
//
// A zone is rewritten only if its offsets since 1970 differ from those that the C library reads
// from the folder. The rest is copied, because ICU's data has more than tzdata's files: countries,
// older names, and a division into standard and summer time that matches ICU's names for them.

#include <unicode/basictz.h>
#include <unicode/tzrule.h>
#include <unicode/tztrans.h>
#include <unicode/ures.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <format>
#include <fstream>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "base/check.h"

namespace {

namespace fs = std::filesystem;
using Resource = icu::LocalUResourceBundlePointer;

constexpr int kHour = 3600;
constexpr int64_t kDay = int64_t{24} * kHour;
// Changes are listed one by one up to the start of this year. tzdata predicts none beyond 2087.
constexpr int kFinalYear = 2100;
constexpr int64_t kEnd = 4'102'444'800;

// From `start` on, local time is ahead of UTC by the sum of these, in seconds.
struct Period {
  int64_t start;
  int standard;
  int summer;

  int offset() const { return standard + summer; }
};
using History = std::vector<Period>;

// Converts to the status that ICU's functions take, and ends the build if they leave a failure in
// it.
struct Checked {
  ~Checked() { GYRE_CHECK(U_SUCCESS(status)); }
  operator UErrorCode*() { return &status; }
  UErrorCode status = U_ZERO_ERROR;
};

Resource item(const Resource& parent, int index) {
  return Resource(ures_getByIndex(parent.getAlias(), index, nullptr, Checked()));
}

Resource member(const Resource& parent, const char* key) {
  UErrorCode missing = U_ZERO_ERROR;
  return Resource(ures_getByKey(parent.getAlias(), key, nullptr, &missing));
}

std::string text_of(const Resource& resource) {
  int32_t length = 0;
  const char16_t* ascii = ures_getString(resource.getAlias(), &length, Checked());
  return {ascii, ascii + length};
}

std::string int_vector(const auto& numbers) {
  std::string text = ":intvector {";
  for (const int number : numbers) text += std::format(" {},", number);
  return text + " }\n";
}

std::string binary(const auto& bytes) {
  std::string hex;
  for (const uint8_t byte : bytes) hex += std::format("{:02x}", byte);
  return ":bin { \"" + hex + "\" }\n";
}

std::string source_of(const Resource& resource) {
  UResourceBundle* bundle = resource.getAlias();
  int32_t length = 0;
  switch (const UResType type = ures_getType(bundle)) {
    case URES_STRING:
      return ":string { \"" + text_of(resource) + "\" }\n";
    case URES_INT:
      return std::format(":int {{ {} }}\n", ures_getInt(bundle, Checked()));
    case URES_INT_VECTOR: {
      const int32_t* numbers = ures_getIntVector(bundle, &length, Checked());
      return int_vector(std::span(numbers, length));
    }
    case URES_BINARY: {
      const uint8_t* bytes = ures_getBinary(bundle, &length, Checked());
      return binary(std::span(bytes, length));
    }
    default: {
      std::string text = type == URES_TABLE ? ":table {\n" : ":array {\n";
      for (int i = 0; i < ures_getSize(bundle); i++) {
        const Resource each = item(resource, i);
        if (type == URES_TABLE) text += std::format("\"{}\"", ures_getKey(each.getAlias()));
        text += source_of(each);
      }
      return text + "}\n";
    }
  }
}

History history_in_icu(const std::string& name) {
  const std::unique_ptr<icu::TimeZone> owned(icu::TimeZone::createTimeZone(name.c_str()));
  const auto& zone = static_cast<const icu::BasicTimeZone&>(*owned);
  const auto period = [](UDate start, const icu::TimeZoneRule* rule) {
    return Period{static_cast<int64_t>(start / 1000), rule->getRawOffset() / 1000,
                  rule->getDSTSavings() / 1000};
  };
  constexpr UDate kLongAgo = -1e15;
  icu::TimeZoneTransition next;
  if (!zone.getNextTransition(kLongAgo, false, next))
    return {{static_cast<int64_t>(kLongAgo), zone.getRawOffset() / 1000, 0}};
  History history{period(kLongAgo, next.getFrom())};
  do {
    history.push_back(period(next.getTime(), next.getTo()));
  } while (zone.getNextTransition(next.getTime(), false, next) && next.getTime() < kEnd * 1000.0);
  return history;
}

const Period& period_at(const History& history, int64_t time) {
  return *std::prev(std::ranges::upper_bound(history, time, {}, &Period::start));
}

History history_since_1970(const fs::path& file) {
  setenv("TZ", file.c_str(), 1);
  tzset();
  const auto at = [](time_t time) {
    tm local{};
    localtime_r(&time, &local);
    const int summer = local.tm_isdst > 0 ? kHour : 0;
    return Period{time, static_cast<int>(local.tm_gmtoff) - summer, summer};
  };
  constexpr int64_t kStep = 5 * kDay;  // No offset has lasted less than a week.
  History history{at(0)};
  const auto is_unchanged = [&](int64_t time) {
    return at(time).offset() == history.back().offset();
  };
  for (int64_t time = kStep; time < kEnd; time += kStep) {
    if (is_unchanged(time)) continue;
    const auto seconds = std::views::iota(time - kStep, time + 1);
    history.push_back(at(*std::ranges::partition_point(seconds, is_unchanged)));
  }
  return history;
}

bool agree_since(int64_t time, const History& one, const History& other) {
  const auto agree_at = [&](const Period& period) {
    const int64_t start = std::max(period.start, time);
    return period_at(one, start).offset() == period_at(other, start).offset();
  };
  return std::ranges::all_of(one, agree_at) && std::ranges::all_of(other, agree_at);
}

History merge(const History& old, const History& current) {
  History merged;
  for (const Period& period : old) {
    if (period.start < 0) merged.push_back(period);
  }
  for (Period period : current) {
    // ICU's name for an offset depends on the standard time that it knew there.
    const int summer = period.offset() - period_at(old, period.start).standard;
    if (summer == 0 || summer == kHour) period = {period.start, period.offset() - summer, summer};
    if (period.offset() != merged.back().offset()) merged.push_back(period);
  }
  return merged;
}

std::string source_of(const History& history) {
  std::vector<int> before_32_bits, within_32_bits, after_32_bits, offsets;
  std::vector<uint8_t> type_of_each;
  std::vector<std::pair<int, int>> types{{history[0].standard, history[0].summer}};
  for (const auto& [start, standard, summer] : history | std::views::drop(1)) {
    auto& times = start < INT32_MIN   ? before_32_bits
                  : start > INT32_MAX ? after_32_bits
                                      : within_32_bits;
    if (&times != &within_32_bits) times.push_back(static_cast<int>(start >> 32));
    times.push_back(static_cast<int>(start));
    const std::pair type(standard, summer);
    if (!std::ranges::contains(types, type)) types.push_back(type);
    type_of_each.push_back(std::ranges::find(types, type) - types.begin());
  }
  for (const auto& [standard, summer] : types) offsets.insert(offsets.end(), {standard, summer});
  std::string text = "typeOffsets" + int_vector(offsets) + "typeMap" + binary(type_of_each);
  if (!before_32_bits.empty()) text += "transPre32" + int_vector(before_32_bits);
  if (!within_32_bits.empty()) text += "trans" + int_vector(within_32_bits);
  if (!after_32_bits.empty()) text += "transPost32" + int_vector(after_32_bits);
  return text;
}

std::string source_of_zone(const Resource& zone, const std::string& name, const fs::path& folder) {
  const bool is_link = ures_getType(zone.getAlias()) == URES_INT;
  if (is_link || !fs::exists(folder / name)) return source_of(zone);
  const History old = history_in_icu(name);
  const History current = history_since_1970(folder / name);
  if (agree_since(0, old, current)) return source_of(zone);

  std::string text = ":table {\n" + source_of(merge(old, current));
  std::vector kept{"links"};
  if (member(zone, "finalRule").isValid() && agree_since(kEnd - (365 * kDay), old, current)) {
    kept.insert(kept.end(), {"finalRule", "finalRaw"});
    text += std::format("finalYear:int {{ {} }}\n", kFinalYear);
  }
  for (const char* key : kept) {
    if (const Resource value = member(zone, key); value.isValid()) text += key + source_of(value);
  }
  return text + "}\n";
}

// tzdata.zi begins "# version 2026c".
std::string version_in(const fs::path& folder) {
  std::string line;
  GYRE_CHECK(std::getline(std::ifstream(folder / "tzdata.zi"), line).good());
  return line.substr(line.rfind(' ') + 1);
}

}  // namespace

int main(int argc, char** argv) {
  GYRE_CHECK(argc == 3);
  const fs::path folder = argv[1];
  const Resource all(ures_openDirect(nullptr, "zoneinfo64", Checked()));
  const Resource names = member(all, "Names");
  const Resource zones = member(all, "Zones");
  std::ofstream output(argv[2]);
  output << "zoneinfo64:table(nofallback) {\nTZVersion { \"" << version_in(folder) << "\" }\n";
  for (const char* key : {"Names", "Regions", "Rules"})
    output << key << source_of(member(all, key));
  output << "Zones:array {\n";
  for (int i = 0; i < ures_getSize(zones.getAlias()); i++)
    output << source_of_zone(item(zones, i), text_of(item(names, i)), folder);
  return (output << "}\n}\n").flush() ? 0 : 1;
}
