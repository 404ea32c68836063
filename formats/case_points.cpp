#include "formats/case_points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace starquake {
namespace {

constexpr int kMaxLineReceivers = 1'000'000;
constexpr std::size_t kMaxNameBytes = 200;

Vec3 read_vector(const TomlTable& table, std::string_view key) {
  const std::vector<double> values = table.numbers(key, 3);
  return {values[0], values[1], values[2]};
}

/// `owner` says in a message whose position this is.
Vec3 read_position(const TomlTable& table, std::string_view key, const Domain& domain,
                   const std::string& owner = "") {
  const Vec3 position = read_vector(table, key);
  const double rounding = 1e-6 * domain.spacing;
  for (int axis = 0; axis < 3; ++axis) {
    if (position[axis] < domain.corner[axis] - rounding ||
        position[axis] > domain.end(axis) + rounding) {
      table.refuse(key, fmt::format("= [{}]{} is outside the domain, where {} runs from {:.10g} "
                                    "to {:.10g} m",
                                    fmt::join(position, ", "), owner,
                                    std::array{"x", "y", "z (depth)"}[axis], domain.corner[axis],
                                    domain.end(axis)));
    }
  }
  return position;
}

TimeFunction read_time_function(const TomlTable& table) {
  if (!table.has("shape")) {  // a misspelt "shape" is better named than reported missing
    table.allow_only(
        {"shape", "sigma", "frequency", "duration", "corner_frequency", "delay", "unit"});
  }
  const std::string shape =
      table.choice("shape", {"gaussian", "ricker", "triangle", "brune"}, {"samples"});
  const auto build = [&](const char* key, auto make, auto default_delay) {
    table.allow_only({"shape", key, "delay", "unit"});
    const double value = table.positive(key);
    const double delay = table.number_or("delay", default_delay(value));
    if (delay < 0) table.refuse("delay", fmt::format("= {:g} s must not be negative", delay));
    const TimeFunction function = make(value, delay);
    if (!std::isfinite(function.peak() + function.end() + function.bandwidth())) {
      table.refuse(key, fmt::format("= {:g} is out of range", value));
    }
    const bool unit_peak = table.has("unit") && table.choice("unit", {"peak"}) == "peak";
    return unit_peak ? function.with_unit_peak() : function;
  };
  const auto at_once = [](double) { return 0.0; };
  if (shape == "gaussian") {
    return build("sigma", TimeFunction::gaussian, [](double sigma) { return 5 * sigma; });
  }
  if (shape == "ricker") {
    return build("frequency", TimeFunction::ricker, [](double hertz) { return 1.5 / hertz; });
  }
  if (shape == "triangle") return build("duration", TimeFunction::triangle, at_once);
  return build("corner_frequency", TimeFunction::brune, at_once);
}

MomentTensor read_moment_tensor(const TomlTable& table) {
  table.allow_only({"xx", "yy", "zz", "xy", "xz", "yz"});
  const auto entry = [&](const char* key) { return table.number_or(key, 0); };
  return {entry("xx"), entry("yy"), entry("zz"), entry("xy"), entry("xz"), entry("yz")};
}

MomentTensor read_double_couple(const TomlTable& table) {
  const double strike = table.number("strike");
  const double dip = table.number("dip");
  const double rake = table.number("rake");
  if (dip < 0 || dip > 90) table.refuse("dip", fmt::format("= {:g} must be 0 to 90 degrees", dip));
  if (table.has("moment") == table.has("magnitude")) {
    table.refuse("", "needs either moment or magnitude, and not both");
  }
  if (table.has("moment")) return double_couple(strike, dip, rake, table.positive("moment"));
  const double magnitude = table.number("magnitude");
  if (std::abs(magnitude) > 15) {
    table.refuse("magnitude", fmt::format("= {:g} is no moment magnitude. For a moment in N m, "
                                          "use the key 'moment'.",
                                          magnitude));
  }
  return double_couple(strike, dip, rake, moment_of_magnitude(magnitude));
}

Source read_source(const TomlTable& table, const Domain& domain) {
  table.allow_only({"position", "moment_tensor", "strike", "dip", "rake", "moment", "magnitude",
                    "force", "time_function"},
                   {"file", "event", "latitude", "longitude", "depth", "pressure"});
  const bool fault = table.has("strike") || table.has("dip") || table.has("rake") ||
                     table.has("moment") || table.has("magnitude");
  const std::array kinds{table.has("moment_tensor"), table.has("force"), fault};
  if (std::count(kinds.begin(), kinds.end(), true) != 1) {
    table.refuse("",
                 "needs exactly one of: moment_tensor; force; strike, dip and rake with a "
                 "moment or magnitude");
  }
  Source source{.position = read_position(table, "position", domain),
                .time_function = read_time_function(table.table("time_function")),
                .place = table.place("time_function")};
  if (fault) {
    source.moment = read_double_couple(table);
  } else if (table.has("force")) {
    source.force = read_vector(table, "force");
  } else {
    source.moment = read_moment_tensor(table.table("moment_tensor"));
  }
  return source;
}

/// A name becomes a file name inside the output folder.
std::string read_name(const TomlTable& table) {
  std::string name = table.text("name");
  if (name.empty() || name.size() > kMaxNameBytes) {
    table.refuse("name", fmt::format("must be 1 to {} bytes long", kMaxNameBytes));
  }
  if (std::any_of(name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; })) {
    table.refuse("name", "must not hold control characters");
  }
  if (name.find_first_of("/\\") != std::string::npos || name == "." || name == "..") {
    table.refuse("name", fmt::format("= \"{}\" cannot name a file inside the output folder. Use "
                                     "no / or \\, and neither \".\" nor \"..\".",
                                     name));
  }
  return name;
}

std::vector<Receiver> read_receiver_entry(const TomlTable& table, const Domain& domain) {
  table.allow_only({"name", "position", "line"},
                   {"file", "grid", "relative", "latitude", "longitude", "depth"});
  const std::string name = read_name(table);
  const std::string owner = fmt::format(" of '{}'", name);
  if (table.has("position") == table.has("line")) {
    table.refuse("", fmt::format("'{}' needs either position or line, and not both", name));
  }
  if (table.has("position")) return {{name, read_position(table, "position", domain, owner)}};

  const TomlTable line = table.table("line");
  line.allow_only({"from", "to", "count"});
  const Vec3 from = read_position(line, "from", domain, owner);
  const Vec3 to = read_position(line, "to", domain, owner);
  const int count = line.integer("count", 1, kMaxLineReceivers);
  std::vector<Receiver> receivers;
  for (int n = 0; n < count; ++n) {
    const auto along = [&](int axis) {
      return from[axis] + (to[axis] - from[axis]) * n / std::max(1, count - 1);
    };
    receivers.push_back({fmt::format("{}{:04}", name, n + 1), {along(0), along(1), along(2)}});
  }
  return receivers;
}

}  // namespace

std::vector<Source> read_sources(const TomlTable& root, const Domain& domain) {
  std::vector<Source> sources;
  for (const TomlTable& table : root.tables("source"))
    sources.push_back(read_source(table, domain));
  if (sources.empty()) root.refuse("source", "is missing: a case needs at least one [[source]]");
  return sources;
}

std::vector<Receiver> read_receivers(const TomlTable& root, const Domain& domain) {
  std::vector<Receiver> receivers;
  std::unordered_map<std::string, int> line_of_name;
  for (const TomlTable& table : root.tables("receiver")) {
    for (Receiver& receiver : read_receiver_entry(table, domain)) {
      const auto [earlier, fresh] = line_of_name.emplace(receiver.name, table.place("name").line);
      if (!fresh) {
        table.refuse("name", fmt::format("'{}' is a duplicate: the receiver on line {} already "
                                         "has that name",
                                         receiver.name, earlier->second));
      }
      receivers.push_back(std::move(receiver));
    }
  }
  return receivers;
}

}  // namespace starquake
