#include "cli/plot.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <string_view>

#include "cli/plot_axis.hpp"

namespace gfjit::cli {
namespace {

// The legend stands beside the frame, so that it can hide no point.
constexpr double page_width = 800;
constexpr double page_height = 440;
constexpr double left = 84;
constexpr double right = 610;
constexpr double top = 64;
constexpr double bottom = 380;

// Okabe and Ito's colours, which the colour-blind can tell apart. Shapes do so in grey print.
constexpr std::array colours{"#000000", "#0072b2", "#d55e00", "#009e73",
                             "#cc79a7", "#e69f00", "#56b4e9"};
constexpr std::array shapes{"m-4-4h8v8h-8z",   "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z",
                            "m0-5.5 5 9h-10z", "m0-5.5 5.5 5.5-5.5 5.5-5.5-5.5z",
                            "m0 5.5 5-9h-10z", "m-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z"};
constexpr const char* bare_line_colour = "#666666";

std::string markup(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '^') {
      result += text[i] == '&' ? "&amp;" : text[i] == '<' ? "&lt;" : text.substr(i, 1);
      continue;
    }
    result += R"(<tspan baseline-shift="super" font-size="0.7em">)";
    while (i + 1 < text.size() && std::isdigit(static_cast<unsigned char>(text[i + 1])) != 0)
      result += text[++i];
    result += "</tspan>";
  }
  return result;
}

std::string label(double x, double y, std::string_view text, std::string_view attributes) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes,
                     markup(text));
}

std::string stroke(const std::string& path, std::string_view colour,
                   std::string_view attributes = "") {
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" {}/>\n", path, colour, attributes);
}

std::vector<double> coordinates(const Plot& plot, double Point::*coordinate) {
  std::vector<double> values;
  for (const Series& series : plot.series) {
    for (const Point& point : series.points) values.push_back(point.*coordinate);
  }
  return values;
}

class Drawing {
 public:
  explicit Drawing(const Plot& plot)
      : plot_(plot),
        x_axis_(Axis::for_memory(coordinates(plot, &Point::x))),
        y_axis_(Axis::for_cost(coordinates(plot, &Point::y))) {}

  [[nodiscard]] std::string svg() const {
    std::string text = fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
        "{1}\" "
        "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\">\n"
        "<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n",
        page_width, page_height);
    text += label(left, 28, plot_.title, R"(font-size="16" font-weight="bold")");
    text += label(left, 49, plot_.subtitle, R"(fill="#444444")");
    text += axes();
    const auto leaks = [](const Series& series) {
      return std::ranges::any_of(series.points, &Point::leaks);
    };
    if (std::ranges::any_of(plot_.series, leaks)) {
      text += label(right + 16, bottom - 18, "Hollow markers leak", "") +
              label(right + 16, bottom, "through their timing.", "");
    }
    for (std::size_t row = 0, style = 0; const Series& series : plot_.series) {
      text += draw(series, style, top + 12 + 22 * static_cast<double>(row++));
      if (series.has_markers) ++style;
    }
    return text + "</svg>\n";
  }

 private:
  [[nodiscard]] double x_of(double value) const {
    return std::lerp(left, right, x_axis_.place(value));
  }
  [[nodiscard]] double y_of(double value) const {
    return std::lerp(bottom, top, y_axis_.place(value));
  }

  [[nodiscard]] std::string axes() const {
    std::string text;
    std::string grid;
    std::string frame = fmt::format("M{} {}H{}V{}H{}z", left, top, right, bottom, left);
    for (const double tick : x_axis_.ticks()) {
      grid += fmt::format("M{:.1f} {}V{}", x_of(tick), top, bottom);
      frame += fmt::format("M{:.1f} {}v5", x_of(tick), bottom);
      text += label(x_of(tick), bottom + 20,
                    fmt::format("{:.{}g}", tick, tick >= 0.0625 && tick < 1e6 ? 6 : 2),
                    R"(text-anchor="middle")");
    }
    for (const double tick : y_axis_.ticks()) {
      grid += fmt::format("M{} {:.1f}H{}", left, y_of(tick), right);
      frame += fmt::format("M{} {:.1f}h-5", left, y_of(tick));
      text += label(left - 9, y_of(tick) + 4.5, fmt::format("{:g}", tick), R"(text-anchor="end")");
    }
    text += stroke(grid, "#e3e3e3") + stroke(frame, "black");
    if (x_axis_.has_break()) {
      const double x = std::lerp(left, right, Axis::break_place);
      text += stroke(fmt::format("M{:.1f} {}h6", x - 3, bottom), "white", R"(stroke-width="3")");
      text += stroke(fmt::format("M{:.1f} {}l4-10m2 10l4-10", x - 5, bottom + 5), "black");
    }
    text += label((left + right) / 2, bottom + 45, plot_.x_label + ", log scale",
                  R"(text-anchor="middle")");
    return text + label(-(top + bottom) / 2, 20,
                        plot_.y_label + (y_axis_.is_logarithmic() ? ", log scale" : ""),
                        R"x(text-anchor="middle" transform="rotate(-90)")x");
  }

  // With its entry in the legend.
  [[nodiscard]] std::string draw(const Series& series, std::size_t style, double legend_y) const {
    constexpr double legend_x = right + 30;
    const char* colour = series.has_markers ? colours[style % colours.size()] : bare_line_colour;
    std::string text = label(legend_x + 20, legend_y + 4.5, series.name, "");
    if (series.line != Line::none) {
      std::string path = fmt::format("M{} {}h28", legend_x - 14, legend_y);
      for (const Point& point : series.points) {
        path += &point == series.points.data()
                    ? fmt::format("M{:.1f} {:.1f}", x_of(point.x), y_of(point.y))
                    : fmt::format("H{:.1f}V{:.1f}", x_of(point.x), y_of(point.y));
      }
      path += fmt::format("H{}", right);
      text += stroke(path, colour,
                     series.line == Line::steps ? R"(stroke-width="1.3")"
                                                : R"(stroke-width="1.3" stroke-dasharray="5 3")");
    }
    if (!series.has_markers) return text;
    const auto marker = [&](double x, double y, bool is_hollow) {
      return fmt::format(
          "<path d=\"M{:.1f} {:.1f}{}\" fill=\"{}\" stroke=\"{}\" stroke-width=\"{}\"/>\n", x, y,
          shapes[style % shapes.size()], is_hollow ? "white" : colour, is_hollow ? colour : "white",
          is_hollow ? 1.4 : 0.7);
    };
    for (const Point& point : series.points)
      text += marker(x_of(point.x), y_of(point.y), point.leaks);
    return text + marker(legend_x, legend_y, std::ranges::all_of(series.points, &Point::leaks));
  }

  const Plot& plot_;
  Axis x_axis_;
  Axis y_axis_;
};

}  // namespace

std::string to_svg(const Plot& plot) { return Drawing(plot).svg(); }

}  // namespace gfjit::cli
