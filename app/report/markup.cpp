#include "app/report/markup.h"

#include "io/files.h"
#include "io/image/image_files.h"

namespace nacre {
namespace {

template <class Replace>
std::string replace_each(std::string_view text, Replace replace) {
    std::string result;
    for (const char c : text) {
        const char* replacement = replace(c);
        if (replacement == nullptr) {
            result += c;
        } else {
            result += replacement;
        }
    }
    return result;
}

}  // namespace

std::string escape_markup(std::string_view text) {
    return replace_each(text, [](char c) -> const char* {
        if (c >= 0 && c < ' ') return " ";
        return c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : c == '"' ? "&quot;" : nullptr;
    });
}

std::string escape_latex(std::string_view text) {
    constexpr std::string_view signs = "\\{}$&#%_^~<>|";
    constexpr std::array<const char*, signs.size()> commands{"\\textbackslash{}",
                                                             "\\{",
                                                             "\\}",
                                                             "\\$",
                                                             "\\&",
                                                             "\\#",
                                                             "\\%",
                                                             "\\_",
                                                             "\\textasciicircum{}",
                                                             "\\textasciitilde{}",
                                                             "\\textless{}",
                                                             "\\textgreater{}",
                                                             "\\textbar{}"};
    return replace_each(text, [&](char c) -> const char* {
        if (c >= 0 && c < ' ') return " ";
        const size_t sign = signs.find(c);
        return sign == std::string_view::npos ? nullptr : commands[sign];
    });
}

std::string csv_cell(std::string_view text) {
    const size_t start = text.find_first_not_of(" \t\r\n");
    const bool is_formula =
        start != std::string_view::npos && std::string_view("=+-@").find(text[start]) != std::string_view::npos;
    return (is_formula ? "\"'" : "\"") + replace_each(text, [](char c) { return c == '"' ? "\"\"" : nullptr; }) + '"';
}

std::string file_name_of(std::string_view text) {
    return replace_each(text.substr(0, 80), [](char c) {
        const bool is_plain =
            (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '.' || c == '-';
        return is_plain ? nullptr : "_";
    });
}

std::string page_with_data(std::string_view page, std::string_view json) {
    constexpr std::string_view marker = "@DATA@";
    return std::string(page).replace(page.find(marker), marker.size(),
                                     replace_each(json, [](char c) { return c == '<' ? "\\u003c" : nullptr; }));
}

std::string encode_for_page(const Picture& picture) {
    std::string bytes;
    for (const Spectrum& pixel : picture.pixels) {
        const Spectrum value = pixel.is_finite() ? min(max(pixel, 0), 1e30f) : 0;
        int exponent = 0;
        std::frexp(std::max(value.largest(), 1e-30f), &exponent);
        for (int channel = 0; channel < Spectrum::channels; ++channel)
            bytes += static_cast<char>(std::min(std::lround(std::ldexp(value[channel], 8 - exponent)), 255L));
        bytes += static_cast<char>(exponent + 128);
    }
    return to_base64(bytes);
}

void make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw OutputError(folder, error.message());
}

}  // namespace nacre
