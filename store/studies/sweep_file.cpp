#include "store/studies/sweep_file.hpp"

#include "support/system/files.hpp"
#include "support/text/anonymous.hpp"
#include "support/text/json_file.hpp"

namespace starquake {
namespace {

constexpr int kSweepFormat = 1;

}  // namespace

SweepFile read_sweep_file(const std::filesystem::path& path) {
  return interpret_json(path, kSweepFormat, "a sweep's file", [](const Json& json) {
    SweepFile file{json.at("identity")};
    for (const Json& failure : json.at("failures")) {
      file.failures[failure.at("setting")] = {failure.at("message"), failure.at("timeout")};
    }
    return file;
  });
}

void write_sweep_file(const std::filesystem::path& path, const SweepFile& file) {
  Json failures = Json::array();
  for (const auto& [label, failure] : file.failures) {
    failures.push_back({{"setting", label},
                        {"message", anonymous(failure.message)},
                        {"timeout", failure.timeout}});
  }
  replace_file(
      path,
      format_json({{"format", kSweepFormat}, {"identity", file.identity}, {"failures", failures}}));
}

}  // namespace starquake
