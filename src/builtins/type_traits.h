// What the overload macros need to know about a scalar type T.
#pragma once

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)

// The integer types of T's size, with N components.
#define SIGNED(T, N) PASTE(SIGNED_##T, N)
#define UNSIGNED(T, N) PASTE(u, SIGNED(T, N))
#define SIGNED_char char
#define SIGNED_uchar char
#define SIGNED_short short
#define SIGNED_ushort short
#define SIGNED_int int
#define SIGNED_uint int
#define SIGNED_long long
#define SIGNED_ulong long
#define SIGNED_half short
#define SIGNED_float int
#define SIGNED_double long

#define BIT_COUNT(T) (8 * (int)sizeof(T))
#define IS_SIGNED(T) ((T)(-1) < (T)0)
// The limits of an integer type.
#define HIGHEST(T) ((T)(ULONG_MAX >> (64 - BIT_COUNT(T) + IS_SIGNED(T))))
#define LOWEST(T) ((T)~HIGHEST(T))

#define REINTERPRET(Type, value) __builtin_astype(value, Type)
