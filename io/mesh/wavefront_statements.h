// The syntax that OBJ and MTL files share.
#pragma once

#include <string>
#include <string_view>

#include "core/text/words.h"

namespace nacre {

/// Takes the first word off a trimmed text.
inline std::string_view next_word(std::string_view& text) {
    const auto is_blank = [&](size_t at) { return text[at] == ' ' || text[at] == '\t'; };
    size_t end = 0;
    while (end < text.size() && !is_blank(end)) ++end;
    const std::string_view word = text.substr(0, end);
    while (end < text.size() && is_blank(end)) ++end;
    text.remove_prefix(end);
    return word;
}

inline bool is_continued(std::string_view line) {
    if (!line.ends_with('\\') || line.find('#') != std::string_view::npos) return false;
    const std::string_view last_word = line.substr(line.find_last_of(" \t") + 1);
    return last_word.find_first_not_of("0123456789+-./eE") == last_word.size() - 1;
}

/// Calls `visit(keyword, arguments, line)` for each statement that is no comment, with the keyword in lower case. A
/// line that ends in a backslash goes on in the next, unless that backslash ends a name or a path.
template <class Visit>
void for_each_statement(std::string_view text, Visit visit) {
    // Some programs pad their files with NULs.
    text = text.substr(0, text.find_last_not_of('\0') + 1);
    int line = 0;
    const auto next_line = [&] {
        size_t end = 0;
        while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
        const std::string_view content = trim(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        ++line;
        return content;
    };
    std::string joined;
    while (!text.empty()) {
        std::string_view statement = next_line();
        if (statement.empty() || statement.starts_with('#')) continue;
        const int first_line = line;
        if (is_continued(statement)) {
            for (joined = statement; is_continued(joined); joined += next_line()) joined.back() = ' ';
            statement = trim(joined);
        }
        const std::string keyword = lower_case(next_word(statement));
        visit(keyword, statement, first_line);
    }
}

}  // namespace nacre
