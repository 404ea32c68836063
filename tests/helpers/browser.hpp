#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "support/system/process.hpp"
#include "support/text/json_file.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {

/// A page in headless Chromium, driven through the DevTools protocol on a pair of pipes.
class Browser {
 public:
  /// Returns when the page has loaded. Throws RunError.
  explicit Browser(const std::filesystem::path& page);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  Json evaluate(const std::string& script);
  std::string text() { return evaluate("document.body.innerText"); }
  /// A mouse event of the protocol's, at a point of the element with that id.
  void mouse(const std::string& id, double x, double y, Json event = {{"type", "mouseMoved"}});

  /// Script errors, console messages and requests for anything but the page itself.
  [[nodiscard]] const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  Json call(const std::string& method, const Json& parameters = Json::object());
  Json receive();

  Scratch profile_;
  std::string url_;
  std::deque<Descriptor> pipes_;  // to the browser, and from it
  std::optional<ChildProcess> process_;
  std::string session_;
  std::string unread_;
  int calls_ = 0;
  std::vector<std::string> complaints_;
};

}  // namespace starquake::test
