#pragma once

#include "support/text/json_file.hpp"
#include "tests/helpers/case_text.hpp"
#include "tests/helpers/program.hpp"

namespace starquake::test {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

/// Calls the program in a folder of its own, which holds case.toml.
class Commands : public testing::Test {
 protected:
  Commands() { put("case.toml", kCase); }

  Outcome call(const Words& words, const std::string& prelude = "") {
    return Program(scratch_.path(), words, prelude).finish();
  }
  Json json_of(Words words, const std::string& prelude = "") {
    words.emplace_back("--json");
    const Outcome outcome = call(words, prelude);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out);
  }
  void expect_failure(int status, const Words& words, const std::string& pattern,
                      const std::string& prelude = "") {
    const Outcome outcome = call(words, prelude);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_THAT(outcome.err, testing::ContainsRegex("error: .*" + pattern));
    EXPECT_EQ(outcome.out, "");
  }
  void put(const std::string& name, std::string_view text) { scratch_.put(name, text); }
  [[nodiscard]] std::filesystem::path at(const std::string& name) const { return scratch_ / name; }

 private:
  Scratch scratch_;
};

}  // namespace starquake::test
