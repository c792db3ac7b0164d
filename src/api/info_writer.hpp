// The answer to a clGet*Info query. Only this class knows the rules for sizes and null pointers.
#pragma once

#include <span>
#include <string_view>
#include <type_traits>

namespace lockstep {

class InfoWriter {
 public:
  InfoWriter(size_t capacity, void* destination, size_t* sizeOut)
      : capacity_(capacity), destination_(destination), sizeOut_(sizeOut) {}

  /// T is always spelled out, as the standard gives it.
  template <class T>
  void value(std::type_identity_t<T> answer) const {
    array<T>({&answer, 1});
  }

  template <class T>
  void array(std::span<const std::type_identity_t<T>> answer) const {
    bytes(std::as_bytes(answer));
  }

  /// Adds the terminating zero.
  void string(std::string_view answer) const;

  /// For an answer of `size` bytes that the caller handles itself. Returns where it goes, or null if it is not wanted.
  void* reserve(size_t size) const;

 private:
  void bytes(std::span<const std::byte> answer) const;

  size_t capacity_;
  void* destination_;
  size_t* sizeOut_;
};

}  // namespace lockstep
