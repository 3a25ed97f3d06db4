// Names, arguments and errors of the public calls.
#include <gfjit/curve.hpp>

#include "curve/multiset/saved_state.hpp"
#include "runtime/handle.hpp"

namespace gfjit::test {
namespace {

void check_failure(gfjit_status status, gfjit_status expected, const std::string& cause) {
  INFO(gfjit_error_message());
  CAPTURE(cause);
  CHECK(status == expected);
  CHECK(std::string(gfjit_error_message()).find(cause) != std::string::npos);
}

TEST_CASE("every spelling of a curve has one name") {
  for (const auto& [spelling, name] : {std::pair("gls254", "GLS254"),
                                       {" k-163 ", "sect163k1"},
                                       {"SECT163R2", "sect163r2"},
                                       {"x^163 + x^7 + x^6 + x^3 + 1, a = 01, B=0x1", "sect163k1"},
                                       {"[17, 3],a=0,b=00AB", "17,3,0,a=0,b=ab"},
                                       {"17,3,0,a=0,b=ab", "17,3,0,a=0,b=ab"}})
    CHECK(Curve(spelling, estimating(0)).name() == name);
}

TEST_CASE("a bad curve is refused with its cause") {
  gfjit_options options = estimating(0);
  const auto init = [&](const char* name) {
    auto* curve = reinterpret_cast<gfjit_curve*>(&options);
    const gfjit_status status = gfjit_curve_init_with(&curve, name, &options);
    CHECK(curve == nullptr);
    return status;
  };
  for (const char* name : {"", "K-255", "aes", "233,74", "233,74,b=1,a=0", ",", "233,74,a=0"})
    check_failure(init(name), GFJIT_ERROR_SYNTAX, "names no curve");
  check_failure(init("233,74,a=g,b=1"), GFJIT_ERROR_SYNTAX, "the curve's a");
  check_failure(init("233,74,a=0,b="), GFJIT_ERROR_SYNTAX, "the curve's b");
  check_failure(init("ghash,a=0,b=1"), GFJIT_ERROR_DEGREE, "odd degree, not 128");
  check_failure(init("233,73,a=0,b=1"), GFJIT_ERROR_REDUCIBLE, "reducible");
  check_failure(init("7,a=0,b=0"), GFJIT_ERROR_ARGUMENT, "singular");
  check_failure(init("7,a=80,b=1"), GFJIT_ERROR_ARGUMENT, "a has degree 7");
  check_failure(init(nullptr), GFJIT_ERROR_ARGUMENT, "'name' is null");
  options.quadratic = 1;
  check_failure(init("GLS254"), GFJIT_ERROR_ARGUMENT, "quadratic");
  CHECK_THROWS_AS(Curve(std::string("GLS254\0", 7)), Error);
}

TEST_CASE("a bad digest or state is refused with its cause, and the multiset is kept") {
  const Curve curve("K-233", estimating(0));
  Multiset set(curve);
  set.add("kept");
  const Multiset::Digest good = set.digest();
  const std::string saved = set.save();
  set.add("waiting");
  const auto load = [&](const Multiset::Digest& digest) {
    return gfjit_multiset_load_digest(set.get(), digest.data(), digest.size());
  };
  const auto resume = [&](const std::string& text) {
    return gfjit_multiset_resume(set.get(), text.data(), text.size());
  };

  check_failure(load({}), GFJIT_ERROR_DIGEST, "length is 0");
  check_failure(load(Multiset::Digest(32)), GFJIT_ERROR_DIGEST,
                "length is 32, and on the curve sect233k1 it is 30");
  Multiset::Digest bad = good;
  bad.back() |= 2;
  check_failure(load(bad), GFJIT_ERROR_DIGEST, "stray bits");
  bad.assign(30, 0);
  bad[0] = 6;
  check_failure(load(bad), GFJIT_ERROR_DIGEST, "no point of the curve");

  check_failure(resume(""), GFJIT_ERROR_DIGEST, "no saved state");
  check_failure(resume("gfjit-multiset 2 anything"), GFJIT_ERROR_DIGEST, "later release");
  for (std::size_t i = 0; i < saved.size(); ++i) {
    std::string changed = saved;
    changed[i] ^= 1;
    CHECK(resume(changed) == GFJIT_ERROR_DIGEST);
    CHECK(resume(saved.substr(0, i)) == GFJIT_ERROR_DIGEST);
  }
  CHECK(resume(saved + "\n" + saved) == GFJIT_ERROR_DIGEST);
  set.remove("waiting");
  CHECK(set.digest() == good);

  set.add("replaced");
  set.append("dropped");
  CHECK(resume("\xef\xbb\xbf " + saved + "\r\n") == GFJIT_OK);
  CHECK(set.digest() == good);
  set.remove("kept");
  CHECK(set.digest() == Multiset::Digest(30));

  set.add("cleared");
  set.append(std::string(100, 'x'));
  set.clear();
  set.add("kept");
  CHECK(set.digest() == good);

  // A release that lacked the curve's name would have spelt it out.
  set.clear();
  CHECK(resume(curve::write_state({"233,74,0,a=0,b=1", {}, good})) == GFJIT_OK);
  CHECK(set.digest() == good);
  check_failure(resume(curve::write_state({"later", {}, good})), GFJIT_ERROR_DIGEST,
                "names 'later'");
}

TEST_CASE("multisets meet only under the same curve, hash and map") {
  const Curve curve("K-233", estimating(0));
  const Curve twin("sect233k1", estimating(8 << 10));
  const Curve sibling("B-233", estimating(0));
  Multiset set(curve);
  set.add("kept");
  const Multiset::Digest before = set.digest();
  std::array others{std::pair(Multiset(sibling), "'sect233r1' with"),
                    std::pair(Multiset(curve, GFJIT_MULTISET_BLAKE2B), "with blake2b"),
                    std::pair(Multiset(curve, GFJIT_MULTISET_BLAKE2S, GFJIT_MULTISET_COMPATIBLE),
                              "compatible map")};
  for (auto& [other, cause] : others) {
    other.add("lost");
    const std::string saved = other.save();
    bool is_equal = false;
    check_failure(gfjit_multiset_merge(set.get(), other.get()), GFJIT_ERROR_MISMATCH, cause);
    check_failure(gfjit_multiset_subtract(set.get(), other.get()), GFJIT_ERROR_MISMATCH, cause);
    check_failure(gfjit_multiset_equal(set.get(), &is_equal, other.get()), GFJIT_ERROR_MISMATCH,
                  cause);
    check_failure(gfjit_multiset_resume(set.get(), saved.data(), saved.size()),
                  GFJIT_ERROR_MISMATCH, cause);
  }
  CHECK(set.digest() == before);
  Multiset alike(twin, GFJIT_MULTISET_BLAKE2S, GFJIT_MULTISET_UNBUFFERED);
  alike.merge(set);
  CHECK(alike.equals(set));
  set.subtract(set);
  CHECK(set.digest() == Multiset::Digest(30));
}

TEST_CASE("bad arguments are named, and add nothing") {
  const Curve curve("7,a=1,b=1", estimating(0));
  Multiset owner(curve);
  gfjit_multiset* const set = owner.get();
  gfjit_multiset* made = set;
  std::uint64_t word = 128;
  std::uint64_t out = 0;
  const std::array<gfjit_slice, 3> slices{{{"a", 1}, {nullptr, 0}, {nullptr, 1}}};
  const auto refuses = [](gfjit_status status, const char* cause) {
    check_failure(status, GFJIT_ERROR_ARGUMENT, cause);
  };
  refuses(gfjit_multiset_init(&made, nullptr, 0, 0), "'curve'");
  CHECK(made == nullptr);
  refuses(gfjit_multiset_init(&made, curve.get(), 2, 0), "no hash 2");
  refuses(gfjit_multiset_init(&made, curve.get(), 0, 4), "flags");
  refuses(gfjit_multiset_add(nullptr, "a", 1), "'set'");
  refuses(gfjit_multiset_remove(set, nullptr, 1), "'bytes'");
  refuses(gfjit_multiset_append(set, nullptr, 1), "'bytes'");
  refuses(gfjit_multiset_add_times(set, nullptr, 1, 2), "'bytes'");
  refuses(gfjit_multiset_add_many(set, slices.data(), 3), "element 2");
  refuses(gfjit_multiset_add_many(set, nullptr, 1), "'elements'");
  const gfjit_stream unreadable{};
  refuses(gfjit_multiset_add_streams(set, &unreadable, 1), "stream 0");
  refuses(gfjit_multiset_add_streams(set, nullptr, 1), "'streams'");
  refuses(gfjit_multiset_merge(set, nullptr), "'other'");
  refuses(gfjit_multiset_equal(set, nullptr, set), "'equal'");
  refuses(gfjit_multiset_digest(set, &out, 2), "length is 2");
  refuses(gfjit_multiset_load_digest(set, nullptr, 1), "'digest'");
  refuses(gfjit_multiset_resume(set, nullptr, 1), "'text'");
  refuses(gfjit_curve_map(curve.get(), &out, &word, &word), "'w' is not reduced");
  refuses(gfjit_curve_map(curve.get(), &out, nullptr, &word), "'y'");
  CHECK(owner.digest() == Multiset::Digest{0});

  CHECK(gfjit_multiset_add_many(set, nullptr, 0) == GFJIT_OK);
  CHECK(gfjit_multiset_append(set, nullptr, 0) == GFJIT_OK);
  CHECK(gfjit_multiset_add(set, nullptr, 0) == GFJIT_OK);
  CHECK(owner.digest() != Multiset::Digest{0});
  CHECK(gfjit_curve_name(nullptr) == nullptr);
  CHECK(gfjit_curve_field(nullptr) == nullptr);
  CHECK(gfjit_multiset_digest_bytes(nullptr) == 0);
  gfjit_multiset_free(nullptr);
  gfjit_curve_free(nullptr);
}

}  // namespace
}  // namespace gfjit::test
