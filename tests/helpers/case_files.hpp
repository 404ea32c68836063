#pragma once

#include "formats/case/case_file.hpp"
#include "tests/helpers/field_files.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {

inline void expect_near(const MomentTensor& found, MomentTensor expected, double share) {
  const double size = expected.scalar_moment();
  expected.add(found, -1);
  EXPECT_LE(expected.scalar_moment(), share * size);
}

/// Reads cases that name files, all in a folder of its own.
class CaseFiles : public testing::Test {
 protected:
  Scenario read(const std::string& text) {
    warnings.clear();
    return read_case(scratch.put("case.toml", text), warnings);
  }
  void expect_refusal(const std::string& text, const std::string& pattern) {
    EXPECT_THAT(error_of([&] { read(text); }), testing::ContainsRegex(pattern)) << text;
  }
  /// Writes a file with one passage replaced.
  void put_changed(const std::string& name, std::string_view text, std::string_view passage,
                   std::string_view replacement) {
    scratch.put(name, std::string(text).replace(text.find(passage), passage.size(), replacement));
  }

  Scratch scratch;
  Warnings warnings;
};

}  // namespace starquake::test
