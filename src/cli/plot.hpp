// Plots of cost against memory, as SVG.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gfjit::cli {

// Finite and not negative.
struct Point {
  double x = 0;
  double y = 0;
  bool leaks = false;  // its marker is then hollow
};

// Steps hold each point's y until the next point's x, as a frontier does.
enum class Line : std::uint8_t { none, steps, dashed_steps };

struct Series {
  std::string name;
  bool has_markers = false;
  Line line = Line::none;
  std::vector<Point> points = {};  // by rising x
};

// In its texts, "^" raises the digits after it.
struct Plot {
  std::string title;
  std::string subtitle;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;  // with at least one point in all
};

std::string to_svg(const Plot& plot);

}  // namespace gfjit::cli
