#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace lockstep {

/// One thread's memory for the shadow of one launch. It all goes to the next launch at once, with its pages in place.
class ShadowArena {
 public:
  ShadowArena() = default;
  ShadowArena(const ShadowArena&) = delete;
  ShadowArena& operator=(const ShadowArena&) = delete;
  ~ShadowArena();

  /// Zeroed. Sizes are rounded up to powers of two, of at most a few thousand words.
  uint64_t* allocate(size_t words);
  /// The words may come from another arena of the same launch.
  void release(uint64_t* memory, size_t words);

  /// Whether all arenas together have grown so large that memory matters more than time.
  static bool isTight();

 private:
  static constexpr size_t kChunkWords = size_t{32} << 10;
  struct alignas(64) Chunk {
    std::array<uint64_t, kChunkWords> words;
  };
  struct Pool;
  static Pool& pool();

  void addChunk();

  std::vector<std::unique_ptr<Chunk>> chunks_;
  size_t usedWords_ = kChunkWords;                   ///< of the last chunk
  std::array<std::vector<uint64_t*>, 16> released_;  ///< by the logarithm of the size
};

}  // namespace lockstep
