#include "modules/url.h"

#include "text/percent.h"
#include "text/url.h"

namespace gyre::modules {

std::optional<std::string> join_url(std::string_view reference, std::string_view base) {
  const auto url = base.empty() ? text::Url::parse(reference) : text::Url::parse(reference, base);
  return url ? std::optional(std::string(url->href())) : std::nullopt;
}

std::string path_to_url(std::string_view path) {
  return "file://" + std::string(text::percent_encode(path, text::PercentSet::kFilePath).text());
}

Result<std::string> url_to_path(std::string_view url) {
  constexpr std::string_view kStart = "file:///";
  if (!url.starts_with("file:")) {
    return fail_type("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  }
  if (!url.starts_with(kStart)) {
    return fail_type("ERR_INVALID_FILE_URL_HOST",
                     "File URL host must be \"localhost\" or empty on linux");
  }
  const std::string_view path = url.substr(0, url.find_first_of("?#")).substr(kStart.size() - 1);
  return std::string(text::percent_decode(path, false).text());
}

}  // namespace gyre::modules
