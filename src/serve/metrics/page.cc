#include "serve/metrics/page.h"

#ifdef __clang__
#pragma clang diagnostic ignored "-Wc23-extensions"
#endif

namespace gyre::serve {
namespace {

constexpr uint8_t kMarkup[] = {
#embed "page/index.html"
};
constexpr uint8_t kStyle[] = {
#embed "page/page.css"
};
constexpr uint8_t kMain[] = {
#embed "page/page.js"
};
constexpr uint8_t kCharts[] = {
#embed "page/charts.js"
};
constexpr uint8_t kFlame[] = {
#embed "page/flame.js"
};
constexpr uint8_t kElements[] = {
#embed "page/elements.js"
};

constexpr std::string_view kScript = "text/javascript; charset=utf-8";
constexpr PageFile kFiles[] = {
    {"/", "text/html; charset=utf-8", kMarkup},
    {"/page.css", "text/css; charset=utf-8", kStyle},
    {"/page.js", kScript, kMain},
    {"/charts.js", kScript, kCharts},
    {"/flame.js", kScript, kFlame},
    {"/elements.js", kScript, kElements},
};

}  // namespace

const PageFile* find_page_file(std::string_view path) {
  const PageFile* found = std::ranges::find(kFiles, path, &PageFile::path);
  return found == std::end(kFiles) ? nullptr : found;
}

}  // namespace gyre::serve
