#include "formats/common/text_table.hpp"

#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;

TEST(Units, AreThoseOfUdunitsAndOfPeople) {
  using enum Dimension;
  for (const char* unit : {"kilometer sec^-1", "km.s-1", "Km/Sec", "km_s", "kilometers per second",
                           "1000 m/s", "m/ms"})
    EXPECT_EQ(unit_factor(unit, speed), 1000) << unit;
  for (const char* unit : {"g/cc", "gram centimeter-3", "g cm**-3", "kg/L", "Mg/m³", "tonne m-3"})
    EXPECT_EQ(unit_factor(unit, density), 1000) << unit;
  EXPECT_EQ(unit_factor("Feet", length), kFoot);
  EXPECT_EQ(unit_factor("degree_N", angle), 1);
  EXPECT_NEAR(unit_factor("radian", angle).value_or(0), 57.29578, 1e-5);
  for (const char* unit : {"s/km", "km", "percent", "m/s2", "fast"})
    EXPECT_EQ(unit_factor(unit, speed), std::nullopt) << unit;
  EXPECT_EQ(unit_factor("percent", angle), std::nullopt);
}

class Tables : public testing::Test {
 protected:
  /// The column "x" of a table, in m.
  std::vector<double> lengths(std::string_view text) {
    const TextTable table(scratch.put("a.csv", text), {{"name"}, {"x"}});
    std::vector<double> values;
    for (std::size_t row = 0; row < table.rows(); ++row)
      values.push_back(table.number_if_any(row, table.find({"x"}, Dimension::length)).value_or(-1));
    return values;
  }

  Scratch scratch;
};

TEST_F(Tables, StateTheirUnitsInAnyWay) {
  for (const char* text :
       {"name,x (km)\nA,1.5\n", "name,X_in_km\nA,1.5\n", "name;x, km\nA;1,5\n",
        "name x [km]\nA 1.5\n", "name,x/kilometres\nA,1.5\n", "name,x\n,km\nA,1.5\n",
        "x (km),#name\n-,-\n1.5,A\n", "name\tx\n-\t[km]\nA\t1.5\n", "name,\"x\n(km)\"\nA,1.5\n",
        "# name x_km\nA 1.5\n"})
    EXPECT_THAT(lengths(text), ElementsAre(1500)) << text;
}

TEST_F(Tables, HaveCellsInQuotationMarks) {
  const TextTable table(scratch.put("a.csv",
                                    "name,note,x\n\"A \"\"1\"\"\",\"one,\ntwo\",1\nB,6\" pipe,2\n"
                                    "name,note,x\nC,\"open,3\n"),
                        {{"name"}});
  ASSERT_EQ(table.rows(), 3);
  EXPECT_EQ(table.text(0, {0}), "A \"1\"");
  EXPECT_EQ(table.text(0, {1}), "one,\ntwo");
  EXPECT_EQ(table.text(1, {1}), "6\" pipe");
  EXPECT_EQ(table.place(1).line, 4);
  EXPECT_EQ(table.number(2, {2}), 3);
  EXPECT_THAT(lengths("#name|site|x\nA|\"Old|1\nB|vault\"|2\n"), ElementsAre(1, 2));
}

TEST_F(Tables, MarkMissingValuesInManyWays) {
  EXPECT_THAT(lengths("name,x\nA,\nB,NaN\nC,#N/A\nD,-\nE,n/a\nF,7\n"),
              ElementsAre(-1, -1, -1, -1, -1, 7));
}

TEST_F(Tables, TellThousandsFromFractionsByTheirOtherNumbers) {
  for (const char* text :
       {"name\tx\nA\t1,200\nB\t2,500.5\n", "name;x\nA;1.200\nB;2.500,5\n",
        "name;x\nA;1 200\nB;2 500,5\n", "name,x\nA,\"1,200\"\nB,2500.5\n",
        "name;x\nA;1'200\nB;2'500.5\n", "name,x\nA,\"1,200\"\nB,\"2,500.5\"\n",
        "name;x (km)\nA;1,200\nB;2,5005\n", "name\tx (km)\nA\t1.200\nB\t2.5005\n"})
    EXPECT_THAT(lengths(text), ElementsAre(1200, testing::DoubleEq(2500.5))) << text;
  for (const char* text : {"name\tx\nA\t1,200\nB\t0,5\n", "name,x\nA,1.200\nB,0.5\n",
                           "name,x\nA,\"1,200\"\nB,\"0,5\"\n"})
    EXPECT_THAT(lengths(text), ElementsAre(1.2, 0.5)) << text;
  for (const char* text : {"name\tx\nA\t1,200\n", "name;x\nA;1,200\n", "name;x\nA;1.200\n",
                           "name,x\nA,\"1,200\"\n", "name x\nA 1,200\nB 0.5\n"})
    EXPECT_THAT(error_of([&] { lengths(text); }), ContainsRegex("a.csv:2: .*fraction or thousands"))
        << text;
}

}  // namespace
}  // namespace starquake::test
