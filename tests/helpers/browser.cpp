#include "tests/helpers/browser.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>

namespace starquake::test {
namespace {

/// Chromium reads descriptor 3 and writes 4. It can look up no name and reach no address.
void start_chromium(int from_test, int to_test, const std::filesystem::path& profile) {
  const int in = fcntl(from_test, F_DUPFD_CLOEXEC, 10);
  const int out = fcntl(to_test, F_DUPFD_CLOEXEC, 10);
  dup2(open((profile / "log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDERR_FILENO);
  dup2(in, 3);
  dup2(out, 4);
  for (const char* name : {"HOME", "TMPDIR"}) setenv(name, profile.c_str(), 1);
  execlp("chromium", "chromium", "--headless", "--no-sandbox", "--disable-gpu",
         "--disable-dev-shm-usage", "--remote-debugging-pipe", "--window-size=1200,1400",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND",
         ("--user-data-dir=" + (profile / "data").string()).c_str(), nullptr);
}

}  // namespace

Browser::Browser(const std::filesystem::path& page) {
  copy_file(page, profile_ / "page.html");  // alone, and under a name that needs no escaping
  url_ = "file://" + (profile_ / "page.html").string();
  std::array<int, 2> to{};
  std::array<int, 2> from{};
  if (pipe2(to.data(), O_CLOEXEC) != 0 || pipe2(from.data(), O_CLOEXEC) != 0)
    throw RunError("no pipe");
  pipes_.emplace_back(to[1]);
  pipes_.emplace_back(from[0]);
  pipes_.emplace_back(to[0]);  // kept open, so that a write never raises SIGPIPE
  {
    const Descriptor theirs(from[1]);
    process_.emplace([&] { start_chromium(to[0], from[1], profile_.path()); });
  }
  const Json target = call("Target.createTarget", {{"url", "about:blank"}});
  session_ = call("Target.attachToTarget",
                  {{"targetId", target["targetId"]}, {"flatten", true}})["sessionId"];
  for (const std::string domain : {"Page", "Runtime", "Log", "Network"}) call(domain + ".enable");
  call("Page.navigate", {{"url", url_}});
  while (evaluate("location.protocol + document.readyState") != "file:complete") usleep(20'000);
}

Browser::~Browser() {
  pipes_.clear();  // which makes it quit
  process_->signal(SIGTERM);
  process_->wait();
}

Json Browser::evaluate(const std::string& script) {
  Json reply = call("Runtime.evaluate",
                    {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}});
  if (reply.contains("exceptionDetails")) throw RunError(reply.dump());
  return reply["result"]["value"];
}

void Browser::mouse(const std::string& id, double x, double y, Json event) {
  const Json box =
      evaluate("document.getElementById('" + id + "').getBoundingClientRect().toJSON()");
  event.update({{"x", box["x"].get<double>() + x}, {"y", box["y"].get<double>() + y}});
  call("Input.dispatchMouseEvent", event);
  evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
}

Json Browser::call(const std::string& method, const Json& parameters) {
  Json request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string bytes = request.dump() + '\0';
  if (write(pipes_[0].number(), bytes.data(), bytes.size()) < 0)
    throw RunError("cannot ask Chromium");
  while (true) {
    Json message = receive();
    if (message.contains("error")) throw RunError(message.dump());
    if (message["id"] == calls_) return message["result"];
    const Json event = message["method"];
    if (event == "Network.requestWillBeSent") {
      const std::string url = message["params"]["request"]["url"];
      if (url != url_ && !url.starts_with("data:")) complaints_.push_back("request for " + url);
    } else if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
               event == "Log.entryAdded") {
      complaints_.push_back(message.dump());
    }
  }
}

Json Browser::receive() {
  constexpr int kPatience = 120'000;  // ms
  while (unread_.find('\0') == std::string::npos) {
    std::array<char, 1 << 16> piece{};
    pollfd ready{pipes_[1].number(), POLLIN, 0};
    const ssize_t count =
        poll(&ready, 1, kPatience) == 1 ? read(ready.fd, piece.data(), piece.size()) : 0;
    if (count <= 0) throw RunError("Chromium does not answer: " + read_file(profile_ / "log"));
    unread_.append(piece.data(), count);
  }
  const std::size_t end = unread_.find('\0');
  Json message = Json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

}  // namespace starquake::test
