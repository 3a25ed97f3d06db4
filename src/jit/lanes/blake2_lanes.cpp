#include "jit/lanes/blake2_lanes.hpp"

#include <algorithm>
#include <array>

#include <span>
#include <vector>

#include "field/blake2_constants.hpp"
#include "jit/ir/builder.hpp"

namespace gfjit::jit {
namespace {

using field::Blake2Constants;
using Sixteen = std::array<Value, 16>;  // no_value stands for zero
using State = std::array<Value, 8>;

class Blake2Writer {
 public:
  Blake2Writer(Program& program, const Target& target, const MessageBlock& block)
      : code(program, target),
        width(target.vector_bytes()),
        blake2{block.word_size},
        block_(block),
        is_wide_(blake2.is_wide()),
        lanes_(static_cast<std::size_t>(width) / block.word_size) {}

  Value in_every_lane(std::uint64_t word) {
    return code.in_every_word(is_wide_ ? word : word << 32 | word, width);
  }

  void compress(State& state, Value pieces, Value counters) {
    const Sixteen words = load_words(pieces);
    Sixteen v{};
    for (std::size_t i = 0; i < state.size(); ++i) {
      v[i] = state[i];
      v[8 + i] = in_every_lane(blake2.initial_word(i));
    }
    v[12] = sum(v[12], code.load(width, counters, block_.counter_offset(0)));
    if (block_.has_carry()) v[13] = sum(v[13], code.load(width, counters, block_.carry_offset(0)));
    v[14] = sum(v[14], code.load(width, counters, block_.last_flag_offset(0)));
    for (std::size_t step = 0; step < blake2.steps(); ++step) mix(v, words, step);
    for (std::size_t i = 0; i < state.size(); ++i) {
      std::array terms{state[i], v[i], v[8 + i]};
      state[i] = code.sum(terms, width);
    }
  }

  void store_digests(Value digests, std::span<const Value> state) {
    for (std::size_t word = 0; word < block_.word_size; ++word) {
      const std::size_t offset = word * MessageBlock::messages * word_bytes;
      if (is_wide_) {
        code.store(width, digests, offset, state[word]);
        continue;
      }
      const std::array halves = interleaved(state[2 * word], state[2 * word + 1], false);
      for (std::size_t piece = 0; piece < lanes_ / 2; ++piece)
        code.store_lane(digests, offset + piece * lane_bytes, halves[piece % 2],
                        static_cast<int>(piece / 2));
    }
  }

  Builder code;
  const int width;
  const Blake2Constants blake2;

 private:
  Value sum(Value a, Value b) { return code.sum(a, b, width); }
  Value add(Value a, Value b) {
    return code.emit(is_wide_ ? Op::add_64 : Op::add_32, width, {a, b});
  }

  Value rotate(Value a, int bits) {
    const auto size = static_cast<int>(block_.word_size);
    const auto shift = [&](Op op, int count) {
      return code.emit(op, width, {a}, static_cast<std::uint64_t>(count));
    };
    if (code.target().has_rotations()) return shift(is_wide_ ? Op::rotate_64 : Op::rotate_32, bits);
    if (bits % 8 == 0) {
      return code.emit(Op::shuffle_bytes, width, {a, code.constant(width, [&](int i) {
                                                    return i % lane_bytes - i % size +
                                                           (i + bits / 8) % size;
                                                  })});
    }
    const Value low = shift(is_wide_ ? Op::shift_right : Op::shift_right_32, bits);
    const Value high =
        is_wide_ ? add(a, a) : shift(Op::shift_left_32, 32 - bits);  // by 63, if wide
    return code.emit(Op::bit_or, width, {low, high});
  }

  // Within each lane, the low halves in turn, and the high ones.
  std::array<Value, 2> interleaved(Value a, Value b, bool by_words) {
    if (by_words) {
      return {code.emit(Op::select_words, width, {a, b}, 0),
              code.emit(Op::select_words, width, {a, b}, (1U << width / word_bytes) - 1)};
    }
    return {code.emit(Op::interleave_low_32, width, {a, b}),
            code.emit(Op::interleave_high_32, width, {a, b})};
  }

  // Each lane of a row takes the piece of another message, so that transposing within lanes will
  // do.
  Sixteen load_words(Value pieces) {
    const std::size_t piece_words = lane_bytes / block_.word_size;
    Sixteen words{};
    words.fill(no_value);
    for (std::size_t piece = 0; piece < block_.pieces; ++piece) {
      std::array<Value, 4> rows{};
      for (std::size_t message = 0; message < lanes_; ++message) {
        const Value loaded =
            code.load(lane_bytes, pieces, MessageBlock::piece_offset(piece, message));
        Value& row = rows[message % piece_words];
        row = message < piece_words
                  ? loaded
                  : code.emit(Op::insert_lane, width, {row, loaded}, message / piece_words);
      }
      Value* const own = &words[piece * piece_words];
      const std::array front = interleaved(rows[0], rows[1], is_wide_);
      if (is_wide_) {
        std::ranges::copy(front, own);
        continue;
      }
      const std::array back = interleaved(rows[2], rows[3], false);
      std::ranges::copy(interleaved(front[0], back[0], true), own);
      std::ranges::copy(interleaved(front[1], back[1], true), own + 2);
    }
    return words;
  }

  // All four quarters go in step, since each alone is one long chain.
  void mix(Sixteen& v, const Sixteen& words, std::size_t step) {
    for (const std::size_t half : {0U, 1U}) {
      for (std::size_t line = 0; line < 4; ++line) {
        for (std::size_t quarter = 0; quarter < 4; ++quarter) {
          const auto operand = [&](std::size_t i) -> Value& {
            return v[Blake2Constants::operand(step, quarter, i)];
          };
          const Value word = words[Blake2Constants::message_word(step, quarter, half)];
          Value& a = operand(0);
          Value& b = operand(1);
          Value& c = operand(2);
          Value& d = operand(3);
          if (line == 0) a = add(word == no_value ? a : add(a, word), b);
          if (line == 1) d = rotate(sum(d, a), blake2.rotations()[2 * half]);
          if (line == 2) c = add(c, d);
          if (line == 3) b = rotate(sum(b, c), blake2.rotations()[2 * half + 1]);
        }
      }
    }
  }

  MessageBlock block_;
  bool is_wide_;
  std::size_t lanes_;
};

}  // namespace

std::size_t messages_in_pass(std::size_t word_size, const Target& target) {
  return static_cast<std::size_t>(target.vector_bytes()) / word_size;
}

Program lower_blake2(const MessageBlock& block, const Target& target) {
  Program program;
  program.title = "hash in lanes";
  const std::size_t messages = messages_in_pass(block.word_size, target);
  const auto advanced = [](Builder& code, Value address, std::size_t bytes) {
    return code.emit(Op::advance, 0, {address}, bytes);
  };
  {
    Blake2Writer writer(program, target, block);
    Builder& code = writer.code;
    const auto [blocks, pieces, counters] = code.integer_parameters<3>();
    State state{};
    for (Value& word : state) word = code.parameter(writer.width);
    writer.compress(state, pieces, counters);
    std::vector results{blocks, advanced(code, pieces, block.bytes()),
                        advanced(code, counters, block.bytes())};
    results.insert(results.end(), state.begin(), state.end());
    program.routines.push_back(
        code.finish("blake2 blocks", std::move(results), Routine::Kind::loop));
  }
  {
    Blake2Writer writer(program, target, block);
    Builder& code = writer.code;
    const auto [passes, digests, pieces, blocks, counters] = code.integer_parameters<5>();
    std::vector arguments{blocks, pieces, counters};
    for (std::size_t i = 0; i < 8; ++i) {
      arguments.push_back(block.keeps_state()
                              ? code.load_unaligned(writer.width, digests, block.state_offset(i))
                              : writer.in_every_lane(writer.blake2.first_state(i)));
    }
    const std::vector<Value> state = code.call(0, std::move(arguments), 1).vectors;
    writer.store_digests(digests, state);
    for (std::size_t i = 0; i < 8 && block.keeps_state(); ++i)
      code.store(writer.width, digests, block.state_offset(i), state[i]);
    program.routines.push_back(
        code.finish("blake2 messages",
                    {passes, advanced(code, digests, messages * word_bytes),
                     advanced(code, pieces, MessageBlock::piece_offset(0, messages)), blocks,
                     advanced(code, counters, messages * block.word_size)},
                    Routine::Kind::loop));
  }
  Builder code(program, target);
  const auto [passes, digests, first_block, blocks] = code.integer_parameters<4>();
  code.call(1, {passes, digests, first_block, blocks, first_block}, 1);
  program.routines.push_back(code.finish("blake2", {}, Routine::Kind::kernel));
  return program;
}

}  // namespace gfjit::jit
