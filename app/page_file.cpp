#include "app/page_file.hpp"

#include "app/console.hpp"
#include "report/page.hpp"
#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace starquake {

namespace fs = std::filesystem;

fs::path page_file(const CommandLine& line, const fs::path& usual) {
  fs::path file = line.value("output").value_or(usual);
  std::error_code ignored;
  const bool names_a_page = lower_case(file.extension().string()).starts_with(".htm");
  if (is_directory(file, ignored) || (!names_a_page && !exists(file, ignored))) {
    file /= usual.filename();
  }
  if (exists(file, ignored) && !(is_regular_file(file) && Page::wrote(file))) {
    throw InputError({file.string()},
                     "this is not a page that starquake wrote. Choose another with -o.");
  }
  return file;
}

void deliver(const CommandLine& line, const std::string& text, Json json, const fs::path& file,
             const std::string& html) {
  if (!line.has("json")) print(text);  // even if the page cannot be written
  std::error_code ignored;             // the writing will fail, and say why
  create_directories(file.parent_path(), ignored);
  replace_file(file, html);
  json["page"] = file.string();
  print(line.has("json") ? format_json(json) : "The page is " + file.string() + "\n");
}

}  // namespace starquake
