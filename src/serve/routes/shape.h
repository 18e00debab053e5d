#pragma once

// Routes as gyre sees them from outside the application: a method and the segments of a path. The
// query, empty segments and the case of letters do not count, as in most routers.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gyre::serve {

// Of one request. Its parts are the method and then the path's first segments.
struct RouteShape {
  static constexpr size_t kMostParts = 12;
  using Parts = uint16_t;  // A bit for each part.

  // The same for requests that differ only in their ids.
  uint64_t hash() const;

  std::array<uint32_t, kMostParts> parts{};  // A hash of each.
  uint16_t count = 0;
  Parts ids = 0;  // Those that look like a number, a UUID, a token or an address.
};

// Without the query.
std::string_view path_of(std::string_view target);
RouteShape shape_of(std::string_view method, std::string_view target);
// From the first bytes of a request. Nothing if they do not hold its whole path.
std::optional<RouteShape> shape_of_request(std::string_view start);

// A set of requests. One that is made from a shape has all those with the same hash().
struct RoutePattern {
  bool matches(const RouteShape& request) const;
  // The parts in which a request with as many parts fails to match.
  RouteShape::Parts differences(const RouteShape& request) const;

  RouteShape shape;
  RouteShape::Parts wildcards = 0;
  uint16_t takes_more = 0;  // Longer paths match too.
};

// Reads "[METHOD ]/path", in which a segment that is * or begins with a colon stands for any one,
// and a last * for all the rest.
std::optional<RoutePattern> parse_route_pattern(std::string_view text);
// Such as "GET /customers/:id/report", given a request that matches.
std::string describe_route(const RoutePattern& pattern, std::string_view method,
                           std::string_view target);

}  // namespace gyre::serve
