"""Options, plans, profiles, the frontier and exports."""

import ast
import pathlib
import pickle
import subprocess
import xml.etree.ElementTree as ET

import pytest

import gfjit


def test_options_reach_the_planner_and_survive_a_pickle():
    field = gfjit.Field(
        "B-163",
        budget="16K",
        constant_time=True,
        effort="estimate",
        max_isa="portable",
        operations=["sqrt"],
        huge_pages="off",
        price=0.5,
    )
    for each in (field, pickle.loads(pickle.dumps(field))):
        plan = each.plan.as_dict()
        assert (plan["budget_bytes"], plan["isa"], plan["effort"], plan["price_ns_per_kib"]) == (
            16384,
            "portable",
            "estimate",
            0.5,
        )
        assert [op["name"] for op in plan["operations"] if op["named"]] == ["square root"]
        assert each.is_constant_time
    assert gfjit.Field("7", quadratic=True).order == 2**14
    chained = gfjit.Field("aes", chain="1, 2, 3s, 6/3*, 7")
    assert [step["sum"] for step in chained.plan.as_dict()["steps"]] == [2, 3, 6, 7]
    assert gfjit.GF(2**8, budget=0) is gfjit.GF(2, 8, budget=0)


def test_a_result_keeps_constant_time_if_either_operand_asked_for_it():
    quick, safe = (
        gfjit.Field("B-163", effort="estimate"),
        gfjit.Field("B-163", effort="estimate", constant_time=True),
    )
    assert (quick([1]) * safe([2])).field is safe
    assert (quick(1) / safe(2)).field is safe


@pytest.mark.parametrize("name", ["B-233", "96", "aes", "polyval", "GF(7)", "GF(3^12)", "qm31"])
@pytest.mark.parametrize("budget", [0, "64K"])
def test_a_plan_prints_and_draws_each_step(name, budget):
    plan = gfjit.Field(name, effort="estimate", budget=budget).plan
    assert str(plan).startswith("Inversion in GF(")
    assert plan.dot.startswith("digraph")
    assert "; Inversion" in plan.assembly
    drawing = ET.fromstring(plan._repr_svg_())
    assert len(drawing.findall("{*}circle")) == len(plan.as_dict()["steps"]) + 1


def test_a_saved_profile_is_used_or_explained(tmp_path):
    path = tmp_path / "é.json"
    gfjit.Field("B-163").save_profile(path)
    assert gfjit.Field("B-163", profile=path).plan.as_dict()["profile"] == "used"
    with pytest.warns(RuntimeWarning, match="foreign"):
        gfjit.Field("B-233", profile=path)
    with pytest.raises(ValueError, match="foreign"):
        gfjit.Field("B-233", profile=path, require_profile=True)
    with pytest.raises(OSError, match="cannot write"):
        gfjit.GF(7).save_profile(tmp_path / "missing" / "profile")


def test_each_point_of_a_frontier_becomes_a_field():
    frontier = gfjit.Field("B-163", effort="estimate", budget="64K").frontier()
    assert len(frontier) > 1
    assert frontier[0].table_bytes == 0
    assert frontier[-1].outline in repr(frontier)
    for index in (0, -1):
        field = frontier.field(index)
        assert field.plan.as_dict()["table_bytes"] == frontier[index].table_bytes
        assert field(5) ** -1 * field(5) == 1


def test_an_export_builds_and_passes_its_own_test(tmp_path):
    field = gfjit.Field("babybear^4", effort="estimate")
    fold = field.compile(lambda a, b, r: a + r * (b - a) * field(12345678901))
    formulas = {
        "fold": fold.formula(uniform=["r"]),
        "by_rows": fold,
        "twice": "in a; out y; y = a + a",
    }
    field.export(tmp_path, "bb", formulas, bits=32)
    assert "inputs[2] is r, one element" in (tmp_path / "bb.h").read_text()
    subprocess.run("cc bb_test.c bb.c bb_tuned.S && ./a.out", shell=True, cwd=tmp_path, check=True)
    with pytest.raises(ValueError, match="no C identifier"):
        field.export(tmp_path, "b b")


def test_the_stub_names_all_that_the_module_has():
    stub = ast.parse((pathlib.Path(gfjit.__file__).parent / "_core.pyi").read_text())

    def public(names):
        return {name for name in names if not name.startswith("__")}

    def declared(node):
        return public(
            item.target.id if isinstance(item, ast.AnnAssign) else getattr(item, "name", "__")
            for item in node.body
        )

    assert declared(stub) == public(vars(gfjit._core))
    for node in stub.body:
        if isinstance(node, ast.ClassDef):
            assert declared(node) == public(vars(getattr(gfjit._core, node.name)))
