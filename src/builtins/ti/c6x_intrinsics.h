/* The C66x intrinsics, in the C that kernels and plain C share. In a pair, `lo` lies at the lower address. */
#pragma once

typedef unsigned __u32;
typedef __INT64_TYPE__ __s64;
typedef __UINT64_TYPE__ __u64;
typedef double __float2_t;
typedef struct __attribute__((aligned(8))) {
  __u32 __word[4];
} __x128_t;

#define __INTRINSIC static inline
#define __BITS(To, value) __builtin_bit_cast(To, value)

/* clang-format off */
#define _nassert(condition) ((void)0)

/* Memory. The forms with an `a` may count on alignment; none does here. */
typedef unsigned short __loose16 __attribute__((aligned(1)));
typedef __u32 __loose32 __attribute__((aligned(1)));
typedef __s64 __loose64 __attribute__((aligned(1)));
typedef double __loose_double __attribute__((aligned(1)));
#define _mem2(p) (*(__loose16*)(p))
#define _mem4(p) (*(__loose32*)(p))
#define _mem8(p) (*(__loose64*)(p))
#define _memd8(p) (*(__loose_double*)(p))
#define _mem8_f2 _memd8
#define _amem2 _mem2
#define _amem4 _mem4
#define _amem8 _mem8
#define _amemd8 _memd8
#define _amem8_f2 _memd8
#define _mem2_const _mem2
#define _mem4_const _mem4
#define _mem8_const _mem8
#define _memd8_const _memd8
#define _mem8_f2_const _memd8
#define _amem2_const _mem2
#define _amem4_const _mem4
#define _amem8_const _mem8
#define _amemd8_const _memd8
#define _amem8_f2_const _memd8

/* The same bits as another type, and halves of pairs. */
__INTRINSIC float _itof(__u32 x) { return __BITS(float, x); }
__INTRINSIC __u32 _ftoi(float x) { return __BITS(__u32, x); }
__INTRINSIC double _lltod(__s64 x) { return __BITS(double, x); }
__INTRINSIC __s64 _dtoll(double x) { return __BITS(__s64, x); }
__INTRINSIC __s64 _itoll(__u32 hi, __u32 lo) { return (__u64)hi << 32 | lo; }
__INTRINSIC __u32 _hill(__s64 x) { return (__u64)x >> 32; }
__INTRINSIC __u32 _loll(__s64 x) { return (__u32)x; }
__INTRINSIC double _itod(__u32 hi, __u32 lo) { return _lltod(_itoll(hi, lo)); }
__INTRINSIC __u32 _hi(double x) { return _hill(_dtoll(x)); }
__INTRINSIC __u32 _lo(double x) { return _loll(_dtoll(x)); }
#define _lltof2 _lltod
#define _f2toll _dtoll

/* Pairs of floats. */
typedef float __float_pair __attribute__((ext_vector_type(2)));
#define __PAIR(x) __BITS(__float_pair, x)
__INTRINSIC __float2_t _ftof2(float hi, float lo) { const __float_pair pair = {lo, hi}; return __BITS(double, pair); }
__INTRINSIC float _hif2(__float2_t x) { return __PAIR(x).y; }
__INTRINSIC float _lof2(__float2_t x) { return __PAIR(x).x; }
#define _ftod _ftof2
#define _hif _hif2
#define _lof _lof2
__INTRINSIC __float2_t _daddsp(__float2_t a, __float2_t b) { return __BITS(double, __PAIR(a) + __PAIR(b)); }
__INTRINSIC __float2_t _dsubsp(__float2_t a, __float2_t b) { return __BITS(double, __PAIR(a) - __PAIR(b)); }
__INTRINSIC __float2_t _dmpysp(__float2_t a, __float2_t b) { return __BITS(double, __PAIR(a) * __PAIR(b)); }

/* Quads. The last argument is the lowest word. */
__INTRINSIC __x128_t _ito128(__u32 d, __u32 c, __u32 b, __u32 a) { const __x128_t quad = {{a, b, c, d}}; return quad; }
__INTRINSIC __x128_t _fto128(float d, float c, float b, float a) {
  return _ito128(_ftoi(d), _ftoi(c), _ftoi(b), _ftoi(a));
}
__INTRINSIC __x128_t _llto128(__s64 hi, __s64 lo) { return _ito128(_hill(hi), _loll(hi), _hill(lo), _loll(lo)); }
__INTRINSIC __x128_t _dto128(double hi, double lo) { return _llto128(_dtoll(hi), _dtoll(lo)); }
__INTRINSIC __u32 _get32_128(__x128_t x, int index) { return x.__word[index & 3]; }
__INTRINSIC float _get32f_128(__x128_t x, int index) { return _itof(_get32_128(x, index)); }
__INTRINSIC __s64 _hi128(__x128_t x) { return _itoll(x.__word[3], x.__word[2]); }
__INTRINSIC __s64 _lo128(__x128_t x) { return _itoll(x.__word[1], x.__word[0]); }
__INTRINSIC __float2_t _hif2_128(__x128_t x) { return _ftof2(_get32f_128(x, 3), _get32f_128(x, 2)); }
__INTRINSIC __float2_t _lof2_128(__x128_t x) { return _ftof2(_get32f_128(x, 1), _get32f_128(x, 0)); }
#define _f2to128 _dto128
#define _hid128 _hif2_128
#define _lod128 _lof2_128

/* Complex numbers, with the real part in `hi`. */
__INTRINSIC __x128_t _cmpysp(__float2_t a, __float2_t b) {
  return _fto128(_hif2(a) * _hif2(b), _hif2(a) * _lof2(b), -(_lof2(a) * _lof2(b)), _lof2(a) * _hif2(b));
}
__INTRINSIC __float2_t _complex_mpysp(__float2_t a, __float2_t b) {
  const __x128_t products = _cmpysp(a, b);
  return _daddsp(_hif2_128(products), _lof2_128(products));
}

/* A core's reciprocals have 8 correct bits. These have all. */
__INTRINSIC float _fabsf(float x) { return __builtin_fabsf(x); }
__INTRINSIC double _fabs(double x) { return __builtin_fabs(x); }
__INTRINSIC float _rcpsp(float x) { return 1 / x; }
__INTRINSIC double _rcpdp(double x) { return 1 / x; }
__INTRINSIC float _rsqrsp(float x) { return 1 / __builtin_sqrtf(x); }
__INTRINSIC double _rsqrdp(double x) { return 1 / __builtin_sqrt(x); }

/* Bits. A field includes both its ends. */
__INTRINSIC __u32 __bit_field(__u32 from, __u32 to) { return ~0U << (from & 31) & ~0U >> (31 - (to & 31)); }
__INTRINSIC __u32 _clr(__u32 x, __u32 from, __u32 to) { return x & ~__bit_field(from, to); }
__INTRINSIC __u32 _set(__u32 x, __u32 from, __u32 to) { return x | __bit_field(from, to); }
__INTRINSIC __u32 _extu(__u32 x, __u32 left, __u32 right) { return x << (left & 31) >> (right & 31); }
__INTRINSIC int _ext(int x, __u32 left, __u32 right) { return (int)((__u32)x << (left & 31)) >> (right & 31); }
__INTRINSIC __u32 _rotl(__u32 x, __u32 count) { return __builtin_rotateleft32(x, count); }
__INTRINSIC __u32 _bitr(__u32 x) { return __builtin_bitreverse32(x); }
__INTRINSIC __u32 _lmbd(__u32 bit, __u32 x) { x = bit & 1 ? x : ~x; return x == 0 ? 32 : __builtin_clz(x); }
__INTRINSIC __u32 _norm(int x) { return _lmbd(x >= 0, x) - 1; }

/* Integers, saturating or widening. */
__INTRINSIC int __clamp(__s64 x, int least, int most) { return x < least ? least : x > most ? most : (int)x; }
__INTRINSIC int __saturate(__s64 x) { return __clamp(x, -0x7fffffff - 1, 0x7fffffff); }
__INTRINSIC int _sadd(int a, int b) { return __saturate((__s64)a + b); }
__INTRINSIC int _ssub(int a, int b) { return __saturate((__s64)a - b); }
__INTRINSIC int _abs(int x) { return x < 0 ? _ssub(0, x) : x; }
__INTRINSIC int _mpy(int a, int b) { return (short)a * (short)b; }
__INTRINSIC int _mpyh(int a, int b) { return _mpy(a >> 16, b >> 16); }
__INTRINSIC int _mpyhl(int a, int b) { return _mpy(a >> 16, b); }
__INTRINSIC int _mpylh(int a, int b) { return _mpy(a, b >> 16); }
__INTRINSIC __u32 _mpyu(__u32 a, __u32 b) { return (a & 0xffff) * (b & 0xffff); }
__INTRINSIC int _smpy(int a, int b) { return __saturate((__s64)_mpy(a, b) * 2); }
__INTRINSIC int _mpy32(int a, int b) { return (__u32)a * b; }
__INTRINSIC __s64 _mpy32ll(int a, int b) { return (__s64)a * b; }
__INTRINSIC __u64 _mpy32u(__u32 a, __u32 b) { return (__u64)a * b; }

/* Two 16-bit numbers in a word. */
__INTRINSIC __u32 _pack2(__u32 a, __u32 b) { return a << 16 | (b & 0xffff); }
__INTRINSIC __u32 _packh2(__u32 a, __u32 b) { return _pack2(a >> 16, b >> 16); }
__INTRINSIC __u32 _packhl2(__u32 a, __u32 b) { return _pack2(a >> 16, b); }
__INTRINSIC __u32 _packlh2(__u32 a, __u32 b) { return _pack2(a, b >> 16); }
__INTRINSIC int _spack2(int a, int b) { return _pack2(__clamp(a, -32768, 32767), __clamp(b, -32768, 32767)); }
#define __EACH_HALF(name, pack, result)                                  \
  __INTRINSIC int __half##name(int a, int b) { return result; }          \
  __INTRINSIC int name(int a, int b) {                                   \
    return pack(__half##name(a >> 16, b >> 16), __half##name((short)a, (short)b)); \
  }
__EACH_HALF(_add2, _pack2, a + b)
__EACH_HALF(_sub2, _pack2, a - b)
__EACH_HALF(_sadd2, _spack2, a + b)
__EACH_HALF(_ssub2, _spack2, a - b)
__EACH_HALF(_avg2, _pack2, (a + b + 1) >> 1)
__EACH_HALF(_min2, _pack2, a < b ? a : b)
__EACH_HALF(_max2, _pack2, a > b ? a : b)
__INTRINSIC int _dotp2(int a, int b) { return (__u32)_mpyh(a, b) + _mpy(a, b); }
__INTRINSIC int _dotpn2(int a, int b) { return (__u32)_mpyh(a, b) - _mpy(a, b); }

/* Four bytes in a word. */
#define __EACH_BYTE(name, result)                                        \
  __INTRINSIC __u32 name(__u32 x, __u32 y) {                             \
    __u32 word = 0;                                                      \
    for (int shift = 0; shift < 32; shift += 8) {                        \
      const int a = x >> shift & 255, b = y >> shift & 255;              \
      word |= (__u32)((result) & 255) << shift;                          \
    }                                                                    \
    return word;                                                         \
  }
__EACH_BYTE(_add4, a + b)
__EACH_BYTE(_sub4, a - b)
__EACH_BYTE(_saddu4, __clamp(a + b, 0, 255))
__EACH_BYTE(_subabs4, a > b ? a - b : b - a)
__EACH_BYTE(_avgu4, (a + b + 1) >> 1)
__EACH_BYTE(_minu4, a < b ? a : b)
__EACH_BYTE(_maxu4, a > b ? a : b)
#define __BYTE_PRODUCT(extract, left) (extract(a, left, 24) * _extu(b, left, 24))
#define __DOT4(extract) \
  (__BYTE_PRODUCT(extract, 0) + __BYTE_PRODUCT(extract, 8) + __BYTE_PRODUCT(extract, 16) + __BYTE_PRODUCT(extract, 24))
__INTRINSIC __u32 _dotpu4(__u32 a, __u32 b) { return __DOT4(_extu); }
__INTRINSIC int _dotpsu4(int a, __u32 b) { return __DOT4(_ext); }
__INTRINSIC __u32 _swap4(__u32 x) { return _rotl(__builtin_bswap32(x), 16); }
/* clang-format on */
