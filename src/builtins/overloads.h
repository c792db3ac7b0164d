// Macros that generate the overloads of a built-in from one definition.
#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// A function that programs can call. The library's build never inlines one into another, which keeps it small.
#define BUILTIN __attribute__((overloadable))
// A function private to its file, inlined when the library is built.
#define HELPER static inline __attribute__((overloadable, always_inline))
// A large function private to its file, inlined only into the kernels that need it.
#define SHARED_HELPER static __attribute__((overloadable))

// Each FOR_EACH macro expands M(item, ...) once for every item. None can be nested within itself.
// clang-format off
#define FOR_EACH_VECTOR_WIDTH(M, ...) \
  M(2, ##__VA_ARGS__) M(3, ##__VA_ARGS__) M(4, ##__VA_ARGS__) M(8, ##__VA_ARGS__) M(16, ##__VA_ARGS__)
// The width of a scalar is empty, so that `float##N` names the type.
#define FOR_EACH_WIDTH(M, ...) M(, ##__VA_ARGS__) FOR_EACH_VECTOR_WIDTH(M, ##__VA_ARGS__)

#define FOR_EACH_WIDE_FLOAT(M, ...) M(float, ##__VA_ARGS__) M(double, ##__VA_ARGS__)
#define FOR_EACH_FLOAT(M, ...) M(half, ##__VA_ARGS__) FOR_EACH_WIDE_FLOAT(M, ##__VA_ARGS__)
#define FOR_EACH_SIGNED(M, ...) \
  M(char, ##__VA_ARGS__) M(short, ##__VA_ARGS__) M(int, ##__VA_ARGS__) M(long, ##__VA_ARGS__)
#define FOR_EACH_UNSIGNED(M, ...) \
  M(uchar, ##__VA_ARGS__) M(ushort, ##__VA_ARGS__) M(uint, ##__VA_ARGS__) M(ulong, ##__VA_ARGS__)
#define FOR_EACH_INTEGER(M, ...) FOR_EACH_SIGNED(M, ##__VA_ARGS__) FOR_EACH_UNSIGNED(M, ##__VA_ARGS__)
#define FOR_EACH_TYPE(M, ...) FOR_EACH_INTEGER(M, ##__VA_ARGS__) FOR_EACH_FLOAT(M, ##__VA_ARGS__)

#define FOR_EACH_WRITABLE_SPACE(M, ...) \
  M(private, ##__VA_ARGS__) M(global, ##__VA_ARGS__) M(local, ##__VA_ARGS__) M(generic, ##__VA_ARGS__)
#define FOR_EACH_SPACE(M, ...) FOR_EACH_WRITABLE_SPACE(M, ##__VA_ARGS__) M(constant, ##__VA_ARGS__)

// COMPONENTS_N(F, ...) is the list F(0, ...), F(1, ...) and so on. The index is a hexadecimal digit, so that
// `x.s##i` is the component and `0x##i` its number.
#define COMPONENTS_2(F, ...) F(0, ##__VA_ARGS__), F(1, ##__VA_ARGS__)
#define COMPONENTS_3(F, ...) COMPONENTS_2(F, ##__VA_ARGS__), F(2, ##__VA_ARGS__)
#define COMPONENTS_4(F, ...) COMPONENTS_3(F, ##__VA_ARGS__), F(3, ##__VA_ARGS__)
#define COMPONENTS_8(F, ...) COMPONENTS_4(F, ##__VA_ARGS__), \
  F(4, ##__VA_ARGS__), F(5, ##__VA_ARGS__), F(6, ##__VA_ARGS__), F(7, ##__VA_ARGS__)
#define COMPONENTS_16(F, ...) COMPONENTS_8(F, ##__VA_ARGS__), \
  F(8, ##__VA_ARGS__), F(9, ##__VA_ARGS__), F(a, ##__VA_ARGS__), F(b, ##__VA_ARGS__), \
  F(c, ##__VA_ARGS__), F(d, ##__VA_ARGS__), F(e, ##__VA_ARGS__), F(f, ##__VA_ARGS__)
// clang-format on

// The vector of N components of type T whose component i is F(i, ...).
#define BUILD_VECTOR(T, N, F, ...) ((T##N)(COMPONENTS_##N(F, ##__VA_ARGS__)))
#define ARRAY_ELEMENT(i, array) (array)[0x##i]

// VECTORIZE_*(R, name, A, ...) defines `name` at every vector width by calling its scalar overload on each component.
// R is the scalar type of the result, and A, B and C are those of the parameters. The suffix has a letter for each
// parameter: V for a vector, S for one that stays scalar, P for a pointer to a second result.
#define VECTORIZE_V(R, name, A) FOR_EACH_VECTOR_WIDTH(DEFINE_V, R, name, A)
#define VECTORIZE_VV(R, name, A, B) FOR_EACH_VECTOR_WIDTH(DEFINE_VV, R, name, A, B)
#define VECTORIZE_VS(R, name, A, B) FOR_EACH_VECTOR_WIDTH(DEFINE_VS, R, name, A, B)
#define VECTORIZE_SV(R, name, A, B) FOR_EACH_VECTOR_WIDTH(DEFINE_SV, R, name, A, B)
#define VECTORIZE_VVV(R, name, A, B, C) FOR_EACH_VECTOR_WIDTH(DEFINE_VVV, R, name, A, B, C)
#define VECTORIZE_VVS(R, name, A, B, C) FOR_EACH_VECTOR_WIDTH(DEFINE_VVS, R, name, A, B, C)
#define VECTORIZE_VSS(R, name, A, B, C) FOR_EACH_VECTOR_WIDTH(DEFINE_VSS, R, name, A, B, C)
#define VECTORIZE_SSV(R, name, A, B, C) FOR_EACH_VECTOR_WIDTH(DEFINE_SSV, R, name, A, B, C)
// These two start from the scalar overload with a `private P*`, and add the other address spaces as well.
#define VECTORIZE_VP(R, name, A, P) \
  DEFINE_SP(global, R, name, A, P)  \
  DEFINE_SP(local, R, name, A, P)   \
  DEFINE_SP(generic, R, name, A, P) \
  FOR_EACH_WRITABLE_SPACE(DEFINE_VP_WIDTHS, R, name, A, P)
#define VECTORIZE_VVP(R, name, A, B, P) \
  DEFINE_SSP(global, R, name, A, B, P)  \
  DEFINE_SSP(local, R, name, A, B, P)   \
  DEFINE_SSP(generic, R, name, A, B, P) \
  FOR_EACH_WRITABLE_SPACE(DEFINE_VVP_WIDTHS, R, name, A, B, P)

// The rest of this file implements the VECTORIZE macros.
// clang-format off
#define CALL_V(i, name) name(x.s##i)
#define CALL_VV(i, name) name(x.s##i, y.s##i)
#define CALL_VS(i, name) name(x.s##i, y)
#define CALL_SV(i, name) name(x, y.s##i)
#define CALL_VVV(i, name) name(x.s##i, y.s##i, z.s##i)
#define CALL_VVS(i, name) name(x.s##i, y.s##i, z)
#define CALL_VSS(i, name) name(x.s##i, y, z)
#define CALL_SSV(i, name) name(x, y, z.s##i)
#define CALL_VP(i, name) name(x.s##i, &seconds[0x##i])
#define CALL_VVP(i, name) name(x.s##i, y.s##i, &seconds[0x##i])

#define DEFINE_V(N, R, name, A) BUILTIN R##N name(A##N x) { return BUILD_VECTOR(R, N, CALL_V, name); }
#define DEFINE_VV(N, R, name, A, B) BUILTIN R##N name(A##N x, B##N y) { return BUILD_VECTOR(R, N, CALL_VV, name); }
#define DEFINE_VS(N, R, name, A, B) BUILTIN R##N name(A##N x, B y) { return BUILD_VECTOR(R, N, CALL_VS, name); }
#define DEFINE_SV(N, R, name, A, B) BUILTIN R##N name(A x, B##N y) { return BUILD_VECTOR(R, N, CALL_SV, name); }
#define DEFINE_VVV(N, R, name, A, B, C) \
  BUILTIN R##N name(A##N x, B##N y, C##N z) { return BUILD_VECTOR(R, N, CALL_VVV, name); }
#define DEFINE_VVS(N, R, name, A, B, C) \
  BUILTIN R##N name(A##N x, B##N y, C z) { return BUILD_VECTOR(R, N, CALL_VVS, name); }
#define DEFINE_VSS(N, R, name, A, B, C) \
  BUILTIN R##N name(A##N x, B y, C z) { return BUILD_VECTOR(R, N, CALL_VSS, name); }
#define DEFINE_SSV(N, R, name, A, B, C) \
  BUILTIN R##N name(A x, B y, C##N z) { return BUILD_VECTOR(R, N, CALL_SSV, name); }
// clang-format on

#define RETURN_BOTH_SCALARS(R, P, call) \
  P second;                             \
  const R first = call;                 \
  *out = second;                        \
  return first;
#define RETURN_BOTH_VECTORS(R, P, N, CALL, name)     \
  P seconds[N];                                      \
  const R##N first = BUILD_VECTOR(R, N, CALL, name); \
  *out = BUILD_VECTOR(P, N, ARRAY_ELEMENT, seconds); \
  return first;

// clang-format off
#define DEFINE_SP(space, R, name, A, P) BUILTIN R name(A x, space P* out) { RETURN_BOTH_SCALARS(R, P, name(x, &second)) }
#define DEFINE_SSP(space, R, name, A, B, P) \
  BUILTIN R name(A x, B y, space P* out) { RETURN_BOTH_SCALARS(R, P, name(x, y, &second)) }
#define DEFINE_VP(N, space, R, name, A, P) \
  BUILTIN R##N name(A##N x, space P##N* out) { RETURN_BOTH_VECTORS(R, P, N, CALL_VP, name) }
#define DEFINE_VVP(N, space, R, name, A, B, P) \
  BUILTIN R##N name(A##N x, B##N y, space P##N* out) { RETURN_BOTH_VECTORS(R, P, N, CALL_VVP, name) }
#define DEFINE_VP_WIDTHS(space, ...) FOR_EACH_VECTOR_WIDTH(DEFINE_VP, space, __VA_ARGS__)
#define DEFINE_VVP_WIDTHS(space, ...) FOR_EACH_VECTOR_WIDTH(DEFINE_VVP, space, __VA_ARGS__)
// clang-format on
