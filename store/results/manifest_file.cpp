#include "store/results/manifest_file.hpp"

#include <fmt/format.h>

#include <charconv>
#include <exception>
#include <string_view>
#include <utility>

#include "store/common/zoning_json.hpp"
#include "support/text/json_file.hpp"
#include "support/text/text.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

constexpr int kManifestFormat = 3;
constexpr const char* kManifestKind = "starquake survey manifest";

std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// As text, since many readers of JSON would round such a number.
std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::uint64_t hash_in(const Json& json) {
  const std::string text = json;
  std::uint64_t hash = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), hash, 16);
  if (error != std::errc() || end != text.data() + text.size())
    throw std::invalid_argument("no hash");
  return hash;
}

void read_head(std::string_view line, const Place& place, Manifest& manifest) {
  int format = 0;
  try {
    const Json json = Json::parse(line);
    if (json.at("kind") == kManifestKind) format = json.at("format");
    if (format >= 1 && format <= kManifestFormat) {
      manifest.is_of_older_scheme = format == 1;
      manifest.time_step = optional_at<double>(json, "time_step");
      manifest.absorbing_cells = optional_at<int>(json, "absorbing_cells");
      if (format >= 3) manifest.zoning = zoning_from(json.at("zoning"));
      for (const auto& [part, hash] : json.at("case").items())
        manifest.case_parts[part] = hash_in(hash);
      return;
    }
  } catch (const std::exception&) {
    format = 0;
  }
  if (format > kManifestFormat) {
    throw InputError(place,
                     fmt::format("it is from a later release: this one reads formats up to {}",
                                 kManifestFormat));
  }
  throw InputError(place,
                   "this is no survey manifest, or it is damaged. --overwrite starts again.");
}

std::optional<Manifest::Entry> read_entry(std::string_view line, bool is_older) {
  try {
    const Json json = Json::parse(line);
    if (!json.at("number").is_number_unsigned() || json.at("number") == 0) return std::nullopt;
    return Manifest::Entry{
        json.at("number").get<std::size_t>() - 1,
        json.at("shot"),
        hash_in(json.at("fingerprint")),
        hash_in(json.at("record")),
        {ShotOutcome::State::done_earlier, json.at("device"), json.at("seconds"),
         hash_in(json.at("checksum")), "", json.value("older_scheme", is_older)}};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string format_manifest(const Manifest& manifest) {
  Json parts = Json::object();
  for (const auto& [part, hash] : manifest.case_parts) parts[part] = hex(hash);
  std::string text = line_of({{"kind", kManifestKind},
                              {"format", kManifestFormat},
                              {"version", kVersion},
                              {"case", parts},
                              {"time_step", or_null(manifest.time_step)},
                              {"absorbing_cells", or_null(manifest.absorbing_cells)},
                              {"zoning", zoning_json(manifest.zoning)}});
  for (const Manifest::Entry& entry : manifest.entries) text += format_manifest_entry(entry);
  return text;
}

std::string format_manifest_entry(const Manifest::Entry& entry) {
  return line_of({{"shot", entry.name},
                  {"number", entry.index + 1},
                  {"fingerprint", hex(entry.fingerprint)},
                  {"record", hex(entry.record)},
                  {"checksum", hex(entry.outcome.checksum)},
                  {"device", entry.outcome.device},
                  {"seconds", entry.outcome.seconds},
                  {"older_scheme", entry.outcome.is_of_older_scheme}});
}

Manifest read_manifest(const std::filesystem::path& path, Warnings& warnings) {
  const std::string text = read_text(path);
  Manifest manifest;
  read_head(std::string_view(text).substr(0, text.find('\n')), {path.string(), 1}, manifest);
  for_each_line(text, [&](std::string_view line, int number) {
    if (number == 1 || trim(line).empty()) return;
    if (std::optional<Manifest::Entry> entry = read_entry(line, manifest.is_of_older_scheme)) {
      manifest.entries.push_back(std::move(*entry));
    } else {
      warnings.push_back(
          Place{path.string(), number}.describe("this line is damaged, so its shot runs again."));
    }
  });
  return manifest;
}

}  // namespace starquake
