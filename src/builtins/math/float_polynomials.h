// Written by fit_polynomials.py. Each error is relative to the result of the built-in.
#pragma once

// e^x = 1 + x P(x); error 2^-23.4
HELPER float expPolynomial(float x) {
  float p = 8.28961935e-03f;
  p = mad(p, x, 4.18981574e-02f);
  p = mad(p, x, 1.66676491e-01f);
  p = mad(p, x, 4.99991477e-01f);
  return mad(p, x, 9.99999702e-01f);
}

// 2^x = 1 + x P(x); error 2^-27.9
HELPER float exp2Polynomial(float x) {
  float p = 1.51970991e-04f;
  p = mad(p, x, 1.33913045e-03f);
  p = mad(p, x, 9.61900130e-03f);
  p = mad(p, x, 5.55035882e-02f);
  p = mad(p, x, 2.40226433e-01f);
  return mad(p, x, 6.93147182e-01f);
}

// 10^x = 1 + x P(x); error 2^-28.1
HELPER float exp10Polynomial(float x) {
  float p = 2.04497635e-01f;
  p = mad(p, x, 5.41837633e-01f);
  p = mad(p, x, 1.17135322e+00f);
  p = mad(p, x, 2.03465581e+00f);
  p = mad(p, x, 2.65094829e+00f);
  return mad(p, x, 2.30258512e+00f);
}

// e^x - 1 = x + x^2 P(x); error 2^-26.1
HELPER float expm1Polynomial(float x) {
  float p = 1.38645538e-03f;
  p = mad(p, x, 8.36653914e-03f);
  p = mad(p, x, 4.16675024e-02f);
  p = mad(p, x, 1.66665435e-01f);
  return mad(p, x, 4.99999970e-01f);
}

// sinh(x) = x + x^3 P(x^2); error 2^-26.2
HELPER float sinhPolynomial(float x) {
  float p = 8.36654007e-03f;
  return mad(p, x, 1.66665435e-01f);
}

// cosh(x) = 1 + x^2 P(x^2); error 2^-33.2
HELPER float coshPolynomial(float x) {
  float p = 1.39357627e-03f;
  p = mad(p, x, 4.16664556e-02f);
  return mad(p, x, 5.00000000e-01f);
}

// 2 atanh(s) / ln 2 = 2 s / ln 2 + s^3 P(s^2); error 2^-28.7
HELPER float log2Polynomial(float x) {
  float p = 4.30900931e-01f;
  p = mad(p, x, 5.76756537e-01f);
  return mad(p, x, 9.61798251e-01f);
}

// cbrt(1 + x) = P(x), as a first guess; error 2^-10.6
HELPER float cbrtPolynomial(float x) {
  float p = -1.07467920e-01f;
  p = mad(p, x, 3.38708609e-01f);
  return mad(p, x, 9.99890327e-01f);
}

// sin(x) = x + x^3 P(x^2); error 2^-27.1
HELPER float sinToQuarterTurnPolynomial(float x) {
  float p = 2.60514048e-06f;
  p = mad(p, x, -1.98094407e-04f);
  p = mad(p, x, 8.33306648e-03f);
  return mad(p, x, -1.66666597e-01f);
}

// sin(x) = x + x^3 P(x^2); error 2^-27.8
HELPER float sinPolynomial(float x) {
  float p = -1.95076354e-04f;
  p = mad(p, x, 8.33210535e-03f);
  return mad(p, x, -1.66666538e-01f);
}

// cos(x) = 1 + x^2 P(x^2); error 2^-32.5
HELPER float cosPolynomial(float x) {
  float p = 2.44155854e-05f;
  p = mad(p, x, -1.38871488e-03f);
  p = mad(p, x, 4.16666418e-02f);
  return mad(p, x, -5.00000000e-01f);
}

// asin(x) = x + x^3 P(x^2); error 2^-27.6
HELPER float asinPolynomial(float x) {
  float p = 4.21570949e-02f;
  p = mad(p, x, 2.41854675e-02f);
  p = mad(p, x, 4.54690233e-02f);
  p = mad(p, x, 7.49531016e-02f);
  return mad(p, x, 1.66667521e-01f);
}

// atan(x) = x + x^3 P(x^2); error 2^-25.8
HELPER float atanPolynomial(float x) {
  const float square = x * x;
  float odd = 2.92022387e-03f;
  odd = mad(odd, square, 4.32087928e-02f);
  odd = mad(odd, square, 1.06658801e-01f);
  odd = mad(odd, square, 1.99937686e-01f);
  float even = -1.63660496e-02f;
  even = mad(even, square, -7.55195245e-02f);
  even = mad(even, square, -1.42110229e-01f);
  return mad(mad(even, x, odd), x, -3.33331525e-01f);
}

// erfc(x) = (1 + x P(x) / 16)^-16; error 2^-24.2
HELPER float erfPolynomial(float x) {
  const float square = x * x;
  float odd = 5.44211107e-05f;
  odd = mad(odd, square, 1.28989643e-03f);
  odd = mad(odd, square, 2.22190423e-03f);
  odd = mad(odd, square, 6.76405489e-01f);
  float even = -3.12648073e-04f;
  even = mad(even, square, 4.07604501e-03f);
  even = mad(even, square, 1.48640066e-01f);
  return mad(mad(even, x, odd), x, 1.12837923e+00f);
}

// erfc(x) e^(x^2) (1 + 2x) = 1 + v P(v - 1/2), with v = x / (x + 4); error 2^-23.7
HELPER float erfcPolynomial(float x) {
  const float square = x * x;
  float odd = -5.78935337e+00f;
  odd = mad(odd, square, -7.98615932e+00f);
  odd = mad(odd, square, -5.11898851e+00f);
  odd = mad(odd, square, -1.49046063e+00f);
  float even = 2.25963736e+00f;
  even = mad(even, square, 7.55849600e+00f);
  even = mad(even, square, 7.00296116e+00f);
  even = mad(even, square, 3.10397172e+00f);
  return mad(mad(even, x, odd), x, 4.65990216e-01f);
}

// gamma(x) = x^(x - 1/2) e^-x P(1/x - 1/2); error 2^-25.3
HELPER float gammaPolynomial(float x) {
  float p = -3.81384045e-04f;
  p = mad(p, x, -1.46550510e-05f);
  p = mad(p, x, 1.74215494e-03f);
  p = mad(p, x, -4.52725915e-03f);
  p = mad(p, x, -2.94663070e-04f);
  p = mad(p, x, 2.12786198e-01f);
  return mad(p, x, 2.61242580e+00f);
}

// ln gamma(x) = (x - 1/2) ln x - x + ln(2 pi) / 2 + P(1/x^2) / x; error 2^-28.2
HELPER float logGammaLargePolynomial(float x) {
  float p = 6.97254727e-04f;
  p = mad(p, x, -2.77281064e-03f);
  return mad(p, x, 8.33332688e-02f);
}

// ln gamma(x) = (x - 1) u P(u), with u = (x - 2) / (x + 2); error 2^-24.2
HELPER float logGammaSmallPolynomial(float x) {
  const float square = x * x;
  float odd = -1.21138081e-01f;
  odd = mad(odd, square, 2.81290561e-02f);
  odd = mad(odd, square, 3.45949195e-02f);
  odd = mad(odd, square, 8.60620365e-02f);
  float even = 2.70270258e-01f;
  even = mad(even, square, 3.66949320e-01f);
  even = mad(even, square, 5.90738773e-01f);
  return mad(mad(even, x, odd), x, 1.69113731e+00f);
}

// ln(1 + x) = x + x^2 P(x); error 2^-25.0
HELPER float logPolynomial(float x) {
  const float square = x * x;
  float odd = 8.73908773e-02f;
  odd = mad(odd, square, 1.49176657e-01f);
  odd = mad(odd, square, 1.99620560e-01f);
  odd = mad(odd, square, 3.33339512e-01f);
  float even = -1.43108323e-01f;
  even = mad(even, square, -1.65699199e-01f);
  even = mad(even, square, -2.50017881e-01f);
  return mad(mad(even, x, odd), x, -4.99999911e-01f);
}

// 2^x = 1 + x P(x); error 2^-18.4
HELPER float nativeExp2Polynomial(float x) {
  float p = 1.34266810e-02f;
  p = mad(p, x, 5.22424728e-02f);
  p = mad(p, x, 2.41280213e-01f);
  return mad(p, x, 6.93044841e-01f);
}

// log2(1 + x) = x P(x); error 2^-17.0
HELPER float nativeLog2Polynomial(float x) {
  float p = -2.06118345e-01f;
  p = mad(p, x, 3.18179637e-01f);
  p = mad(p, x, -3.66500288e-01f);
  p = mad(p, x, 4.79813904e-01f);
  p = mad(p, x, -7.21206188e-01f);
  return mad(p, x, 1.44270158e+00f);
}

// sin(x) = x + x^3 P(x^2); error 2^-19.7
HELPER float nativeSinPolynomial(float x) {
  float p = -1.85270925e-04f;
  p = mad(p, x, 8.31382163e-03f);
  return mad(p, x, -1.66658238e-01f);
}
