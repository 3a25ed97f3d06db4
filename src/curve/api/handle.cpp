#include "curve/api/handle.hpp"

#include <utility>

#include "curve/group/group_report.hpp"

using namespace gfjit;

gfjit_curve::gfjit_curve(const curve::Parameters& parameters, curve::CurveField made)
    : curve(parameters, made.tools(), made.compiled->request.constant_time),
      group(parameters.subgroup
                ? std::optional<curve::Group>(std::in_place, parameters, *made.compiled,
                                              made.tools().backend, made.space)
                : std::nullopt),
      field(std::move(made.compiled), [this](runtime::Report& report) {
        report.code_bytes += curve.code.size().bytes();
        if (group) add_to_report(report, curve.parameters, *group);
      }) {}
