#include "bench/plugin.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

#define GFJIT_FIND(library, name) reinterpret_cast<decltype(&(name))>(loaded(dlsym(library, #name)))

namespace gfjit::bench {
namespace {

void* loaded(void* result) {
  if (result == nullptr) throw std::runtime_error(std::string("cannot load a peer: ") + dlerror());
  return result;
}

}  // namespace

Steps PeerField::steps_of(const char* function) const {
  const auto run = reinterpret_cast<decltype(&gfjit_peer_run)>(dlsym(library, function));
  if (run == nullptr) return {};
  return [run, field = handle](Element& x, const Element& c, std::uint64_t steps) {
    run(field.get(), x.data(), c.data(), steps);
  };
}

std::uint64_t PeerField::table_bytes() const {
  return GFJIT_FIND(library, gfjit_peer_table_bytes)(handle.get());
}

// Given a bare name, dlopen would search the system's folders.
Plugin::Plugin(const std::string& path)
    : library_(loaded(dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL))) {}

std::optional<PeerField> Plugin::open(const field::Polynomial& modulus) const {
  const std::vector<int> exponents = modulus.exponents();
  void* const handle = GFJIT_FIND(library_, gfjit_peer_open)(exponents.data(), exponents.size());
  if (handle == nullptr) return std::nullopt;
  loaded(dlsym(library_, "gfjit_peer_run"));
  return PeerField{library_, {handle, GFJIT_FIND(library_, gfjit_peer_close)}};
}

std::optional<PeerField> Plugin::open_oef(std::uint64_t p, int m, std::uint64_t w) const {
  void* const handle =
      GFJIT_FIND(library_, gfjit_peer_oef_open)(p, static_cast<std::uint32_t>(m), w);
  if (handle == nullptr) return std::nullopt;
  for (const char* needed : {"gfjit_peer_run", "gfjit_peer_multiply"})
    loaded(dlsym(library_, needed));
  return PeerField{library_, {handle, GFJIT_FIND(library_, gfjit_peer_close)}};
}

std::vector<std::uint8_t> PeerMultiset::digest() const {
  std::vector<std::uint8_t> bytes(72);
  bytes.resize(write_digest(handle.get(), bytes.data()));
  return bytes;
}

std::optional<PeerMultiset> Plugin::open_multiset(const std::string& curve,
                                                  const std::string& hash) const {
  void* const handle = GFJIT_FIND(library_, gfjit_peer_multiset_open)(curve.c_str(), hash.c_str());
  if (handle == nullptr) return std::nullopt;
  return PeerMultiset{{handle, GFJIT_FIND(library_, gfjit_peer_multiset_close)},
                      GFJIT_FIND(library_, gfjit_peer_multiset_add_each),
                      GFJIT_FIND(library_, gfjit_peer_multiset_add_many),
                      GFJIT_FIND(library_, gfjit_peer_multiset_digest)};
}

bool Plugin::has_jobs() const { return dlsym(library_, "gfjit_peer_job_open") != nullptr; }

std::vector<PeerJob> Plugin::open_jobs(const std::string& field, const std::string& work,
                                       const JobOperands& operands) const {
  const auto open_job = GFJIT_FIND(library_, gfjit_peer_job_open);
  const auto close_job = GFJIT_FIND(library_, gfjit_peer_job_close);
  std::vector<PeerJob> jobs;
  while (void* const handle =
             open_job(field.c_str(), work.c_str(), static_cast<std::uint32_t>(jobs.size()),
                      operands.a.data(), operands.b.data(), operands.c.data(), operands.count)) {
    jobs.push_back({{handle, close_job},
                    GFJIT_FIND(library_, gfjit_peer_job_run),
                    GFJIT_FIND(library_, gfjit_peer_job_result)});
  }
  return jobs;
}

}  // namespace gfjit::bench
