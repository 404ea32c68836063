// Replacing results as one, and locking their folder.

#include "store/common/replacement.hpp"

#include <chrono>
#include <csignal>

#include "store/common/lock_file.hpp"
#include "store/results/results_folder.hpp"
#include "support/system/process.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::chrono::milliseconds kShortPatience(30);

/// A file in the place of a folder stops the renames after the first, as a kill would.
void stop_among_the_renames(Scratch& scratch) {
  for (const char* name : {"run.json", "seismograms/A.csv", "seismograms/B.csv", "gone", "sub"})
    scratch.put(name, "old");
  Replacement replacement(scratch.path());
  for (const char* name : {"seismograms/A.csv", "sub/file", "seismograms/B.csv", "run.json"})
    write_file(replacement.stage(name), "new");
  replacement.remove("gone");
  replacement.remove("seismograms/A.csv");
  EXPECT_ANY_THROW(replacement.commit());
  remove(scratch / "sub");
}

TEST(Replacement, LeavesTheOldFilesUntilItCommits) {
  Scratch scratch;
  scratch.put("a", "old");
  {
    Replacement replacement(scratch.path());
    write_file(replacement.stage("a"), "new");
  }
  EXPECT_THAT(list_folder(scratch.path()), ElementsAre(scratch / "a"));
  EXPECT_EQ(read_file(scratch / "a"), "old");
}

TEST(Replacement, CutShortMixesNothingAndTheNextWriterCompletesIt) {
  Scratch scratch;
  stop_among_the_renames(scratch);
  EXPECT_EQ(read_file(scratch / "seismograms/A.csv"), "new");
  for (const char* name : {"run.json", "seismograms/B.csv", "gone"})
    EXPECT_FALSE(exists(scratch / name)) << name;

  EXPECT_THAT(error_of([&] { ResultsFolder(scratch.path(), false); }), HasSubstr("already holds"));

  for (const char* name : {"seismograms/A.csv", "sub/file", "seismograms/B.csv", "run.json"})
    EXPECT_EQ(read_file(scratch / name), "new") << name;
  EXPECT_THAT(list_folder(scratch.path()),
              ElementsAre(scratch / "run.json", scratch / "seismograms", scratch / "sub"));
}

TEST(Replacement, AReaderCompletesItToo) {
  for (const char* inner : {"", "seismograms"}) {
    Scratch scratch;
    stop_among_the_renames(scratch);
    EXPECT_EQ(list_seismograms(scratch / inner).size(), 2);
  }
}

TEST(Replacement, AJournalReachesNothingOutsideItsFolder) {
  Scratch scratch;
  scratch.put("precious", "kept");
  scratch.put("out/.commit.json", R"({"format": 1, "move": [], "remove": ["../precious"]})");
  EXPECT_THAT(error_of([&] { settle(scratch / "out"); }), HasSubstr("outside the folder"));
  EXPECT_TRUE(exists(scratch / "precious"));
}

TEST(LockFile, KeepsOutOthersWhetherTheyHaveFlockOrNot) {
  const Scratch scratch;
  {
    const LockFile first(scratch.path());
    EXPECT_THAT(error_of([&] { LockFile{scratch.path()}; }), HasSubstr("another run"));
    EXPECT_THAT(error_of([&] { OutputFolder{scratch.path()}; }), HasSubstr("another run"));
  }
  EXPECT_TRUE(is_empty(scratch.path()));
}

TEST(LockFile, OfAKilledRunIsTakenOver) {
  Scratch scratch;
  ChildProcess([&] {
    const LockFile lock(scratch.path());
    std::raise(SIGKILL);
  }).wait();
  ASSERT_TRUE(exists(scratch / LockFile::kName));
  EXPECT_NO_THROW(OutputFolder{scratch.path()});

  scratch.put(LockFile::kName, "starquake-lock-1 elsewhere 1 1");
  EXPECT_NO_THROW(LockFile(scratch.path(), kShortPatience));
  EXPECT_TRUE(is_empty(scratch.path()));
}

TEST(LockFile, OfAnotherMachineHoldsWhileItIsTouched) {
  Scratch scratch;
  const LockFile owner(scratch.path(), kShortPatience);
  scratch.put(LockFile::kName, "starquake-lock-1 elsewhere 1 1");
  EXPECT_THAT(error_of([&] { LockFile(scratch.path(), std::chrono::seconds(6)); }),
              HasSubstr("another run"));
}

}  // namespace
}  // namespace starquake::test
