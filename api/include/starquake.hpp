#pragma once

// starquake's C++ library. Units are SI; x is north, y is east and z is down. It needs C++17.

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

namespace starquake {
inline namespace v1 {

/// Such as "0.2.0".
std::string_view version();

/// A failure while running, and the base of the two below.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad case or option, found before any computing.
class BadInput : public Error {
 public:
  using Error::Error;
};

/// The progress callback has stopped the run.
class Stopped : public Error {
 public:
  using Error::Error;
};

/// A layered case, made in code. Members have the meaning of the case file's keys.
struct Recipe {
  using Position = std::array<double, 3>;

  struct Layer {
    double top = 0;
    double vp = 0;
    double vs = 0;
    double density = 0;
    std::optional<double> qp = {};
    std::optional<double> qs = {};
  };

  /// It has one of the three mechanisms.
  struct Source {
    enum class Shape : std::uint8_t { gaussian, ricker, triangle, brune };

    Position position = {};
    std::optional<std::array<double, 6>> moment_tensor = {};  // xx, yy, zz, xy, xz, yz
    std::optional<Position> force = {};
    std::optional<double> pressure = {};
    Shape shape = Shape::gaussian;
    double parameter = 0;  // by shape: sigma, frequency, duration or corner_frequency
    std::optional<double> delay = {};
  };

  struct Receiver {
    std::string name;
    Position position = {};
  };

  bool acoustic = false;
  std::array<double, 2> x = {};
  std::array<double, 2> y = {};
  double depth = 0;
  double spacing = 0;  // may stay 0 if `more` has domain.max_frequency
  double duration = 0;
  std::vector<Layer> layers = {};
  std::vector<Source> sources = {};
  std::vector<Receiver> receivers = {};
  /// Further tables of a case file, such as "[output]\ninterval = 0.02".
  std::string more = {};
};

/// A validated scenario or survey. It never changes, and copies are cheap. Its makers throw
/// BadInput.
class Case {
 public:
  /// With a `shot`, that [[shot]] takes the place of the sources.
  static Case load(const std::filesystem::path& file, const std::optional<std::string>& shot = {});
  /// The text of a case file. Messages name `file`, and paths are relative to it.
  static Case parse(std::string_view text, const std::filesystem::path& file = "case");
  static Case make(const Recipe& recipe);

  /// One [[shot]] as the survey simulates it. It shares this case's medium, which is not read
  /// again.
  [[nodiscard]] Case shot(const std::string& name) const;

  /// With the absorbing cells, and the levels of all zones. For a case with shots and no sources,
  /// that of the largest shot.
  [[nodiscard]] std::array<int, 3> grid() const;
  [[nodiscard]] int steps() const;
  [[nodiscard]] double time_step() const;
  /// The highest that the grid resolves.
  [[nodiscard]] double max_frequency() const;
  /// What is valid, but probably not meant.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

 private:
  struct Data;
  explicit Case(std::shared_ptr<const Data> data);
  friend class Context;

  std::shared_ptr<const Data> data_;
};

struct Status {
  double steps_done = 0;
  int steps = 0;
  std::optional<float> peak = {};  // the latest measured velocity or pressure
  /// Of a survey, whose steps_done are that share of a shot's steps.
  int shots_done = 0;
  int shots = 0;
};

/// Members have the meaning of the flags of `starquake run`, and the planner chooses where they are
/// empty. None changes the answer.
struct Options {
  std::optional<int> cpus = {};
  std::optional<int> gpus = {};
  std::optional<std::string> scheduler = {};
  std::optional<std::array<int, 2>> block_size = {};
  std::optional<int> wavefront = {};
  std::optional<double> gpu_memory = {};  // in bytes
  std::optional<double> host_memory = {};
  std::optional<std::filesystem::path> scratch = {};
  bool tuning = true;  // false for --no-tuning

  /// Gets all that the program writes to `-o`. Without it there are no snapshots or checkpoints.
  std::optional<std::filesystem::path> output = {};
  bool overwrite = false;
  bool resume = false;

  /// Called now and then, on the caller's thread. Returning false stops the work, which `resume`
  /// can take up again if there is an output. What it throws is passed on.
  std::function<bool(const Status&)> progress = {};

  std::optional<int> cpu_tile = {};
  std::optional<bool> halo_tasks = {};  // true for --halo tasks, false for --halo inline
  bool calibrate = false;
  bool trace = false;
  std::optional<double> assume_watts = {};
};

struct Result {
  struct Channel {
    std::string name;  // as in the CSV files: "vx", "p" and so on
    std::vector<float> samples;
  };

  /// Sample n lies at start + n * interval.
  struct Seismogram {
    std::string name;
    double start = 0;
    double interval = 0;
    std::vector<Channel> channels;
    std::vector<float> spectrum = {};  // RotD50 at the periods of output.spectra
  };

  /// The peak horizontal motion at the domain's top nodes, as [x][y]; empty if it was not followed.
  struct Peaks {
    std::array<int, 2> nodes = {};
    std::vector<float> velocity;
    std::vector<float> acceleration;
    std::vector<float> displacement;
    std::vector<float> spectra = {};  // RotD50, as [period][x][y]
  };

  std::vector<Seismogram> seismograms;  // in the order of the receivers
  Peaks peaks;
  std::uint64_t checksum = 0;
  double seconds = 0;  // of the time loop
  double updates_per_second = 0;
  std::string json;  // the text of run.json
  std::vector<std::string> warnings;
};

struct SurveyResult {
  struct Shot {
    std::string name;
    std::uint64_t checksum = 0;                   // of its seismograms
    std::vector<Result::Seismogram> seismograms;  // empty if they have gone to an output
  };

  std::vector<Shot> shots;
  std::uint64_t checksum = 0;
  double seconds = 0;  // with the set-up
  double updates_per_second = 0;
  std::string json;  // the text of run.json
  std::vector<std::string> warnings;
};

/// Runs a case on this machine, and prints nothing. A process may make any number of runs, one at a
/// time. A run sets variables for StarPU while it lasts, so no other thread may use the
/// environment.
Result run(const Case& scenario, const Options& options = {});
/// The same for each [[shot]] of a case. If a shot fails, it does the others and then throws Error.
SurveyResult survey(const Case& shots, const Options& options = {});

/// Keeps StarPU, the devices and the latest case's medium from one run or survey to the next, and
/// starts afresh where a plan needs other workers. While one lives, all of a process's work must go
/// through it. Its workers sleep between calls.
class Context {
 public:
  Context();
  ~Context();

  Result run(const Case& scenario, const Options& options = {});
  SurveyResult survey(const Case& shots, const Options& options = {});

 private:
  struct Data;
  explicit Context(bool keeps);
  friend Result run(const Case& scenario, const Options& options);
  friend SurveyResult survey(const Case& shots, const Options& options);

  std::unique_ptr<Data> data_;
};

}  // namespace v1
}  // namespace starquake

#pragma GCC visibility pop
