// Written by fit_polynomials.py. Each error is relative to the result of the built-in.
#pragma once

// e^x = 1 + x P(x); error 2^-57.8
HELPER double expPolynomial(double x) {
  const double square = x * x;
  double odd = 2.7630939603188248e-07;
  odd = mad(odd, square, 2.4801490954579015e-05);
  odd = mad(odd, square, 1.3888888945978290e-03);
  odd = mad(odd, square, 4.1666666666519615e-02);
  odd = mad(odd, square, 5.0000000000000122e-01);
  double even = 2.5026258989880532e-08;
  even = mad(even, square, 2.7557501999416845e-06);
  even = mad(even, square, 1.9841269603395706e-04);
  even = mad(even, square, 8.3333333334482604e-03);
  even = mad(even, square, 1.6666666666666488e-01);
  return mad(mad(even, x, odd), x, 1.0000000000000000e+00);
}

// 2^x = 1 + x P(x); error 2^-57.4
HELPER double exp2Polynomial(double x) {
  const double square = x * x;
  double odd = 7.0737628594998755e-09;
  odd = mad(odd, square, 1.3215435412358003e-06);
  odd = mad(odd, square, 1.5403530456821140e-04);
  odd = mad(odd, square, 9.6181291075943844e-03);
  odd = mad(odd, square, 2.4022650695910130e-01);
  double even = 4.4504703071007824e-10;
  even = mad(even, square, 1.0178083182851376e-07);
  even = mad(even, square, 1.5252733814502422e-05);
  even = mad(even, square, 1.3333558146371189e-03);
  even = mad(even, square, 5.5504108664822298e-02);
  return mad(mad(even, x, odd), x, 6.9314718055994529e-01);
}

// 10^x = 1 + x P(x); error 2^-57.2
HELPER double exp10Polynomial(double x) {
  const double square = x * x;
  double odd = 1.1575991483139903e-03;
  odd = mad(odd, square, 1.9597617626377132e-02);
  odd = mad(odd, square, 2.0699584956529912e-01);
  odd = mad(odd, square, 1.1712551489079883e+00);
  odd = mad(odd, square, 2.6509490552392059e+00);
  double even = 2.4005091959005935e-04;
  even = mad(even, square, 5.0140543060787825e-03);
  even = mad(even, square, 6.8089361938955414e-02);
  even = mad(even, square, 5.3938292922955622e-01);
  even = mad(even, square, 2.0346785922933215e+00);
  return mad(mad(even, x, odd), x, 2.3025850929940459e+00);
}

// e^x - 1 = x + x^2 P(x); error 2^-55.5
HELPER double expm1Polynomial(double x) {
  const double square = x * x;
  double odd = 2.5061013384958054e-08;
  odd = mad(odd, square, 2.7557385313275390e-06);
  odd = mad(odd, square, 1.9841269743007381e-04);
  odd = mad(odd, square, 8.3333333333789929e-03);
  odd = mad(odd, square, 1.6666666666666605e-01);
  double even = 2.7626303050365563e-07;
  even = mad(even, square, 2.4801504511432091e-05);
  even = mad(even, square, 1.3888888932322764e-03);
  even = mad(even, square, 4.1666666666573766e-02);
  return mad(mad(even, x, odd), x, 5.0000000000000056e-01);
}

// sinh(x) = x + x^3 P(x^2); error 2^-61.7
HELPER double sinhPolynomial(double x) {
  double p = 2.5109153742903391e-08;
  p = mad(p, x, 2.7557243848571229e-06);
  p = mad(p, x, 1.9841269886520404e-04);
  p = mad(p, x, 8.3333333333214538e-03);
  return mad(p, x, 1.6666666666666677e-01);
}

// cosh(x) = 1 + x^2 P(x^2); error 2^-58.0
HELPER double coshPolynomial(double x) {
  double p = 2.7630999052343606e-07;
  p = mad(p, x, 2.4801490800133545e-05);
  p = mad(p, x, 1.3888888946105499e-03);
  p = mad(p, x, 4.1666666666519289e-02);
  return mad(p, x, 5.0000000000000122e-01);
}

// 2 atanh(s) / ln 2 = 2 s / ln 2 + s^3 P(s^2); error 2^-65.0
HELPER double log2Polynomial(double x) {
  const double square = x * x;
  double odd = 1.9089276587222398e-01;
  odd = mad(odd, square, 2.2198706284243361e-01);
  odd = mad(odd, square, 3.2059890343262715e-01);
  odd = mad(odd, square, 5.7707801635565392e-01);
  double even = 1.9119345361283757e-01;
  even = mad(even, square, 2.6230762134282531e-01);
  even = mad(even, square, 4.1219858308272800e-01);
  return mad(mad(even, x, odd), x, 9.6179669392597555e-01);
}

// cbrt(1 + x) = P(x), as a first guess; error 2^-19.6
HELPER double cbrtPolynomial(double x) {
  double p = 2.6949688334201811e-02;
  p = mad(p, x, -4.4781750670050434e-02);
  p = mad(p, x, 6.2288396627211785e-02);
  p = mad(p, x, -1.1096412629627227e-01);
  p = mad(p, x, 3.3332029329430807e-01);
  return mad(p, x, 9.9999901325502782e-01);
}

// sin(x) = x + x^3 P(x^2); error 2^-61.5
HELPER double sinToQuarterTurnPolynomial(double x) {
  const double square = x * x;
  double odd = 2.7214449755487145e-15;
  odd = mad(odd, square, 1.6058941071097654e-10);
  odd = mad(odd, square, 2.7557319211577326e-06);
  odd = mad(odd, square, 8.3333333333332066e-03);
  double even = -7.6430215001175604e-13;
  even = mad(even, square, -2.5052106905488596e-08);
  even = mad(even, square, -1.9841269841212501e-04);
  return mad(mad(even, x, odd), x, -1.6666666666666666e-01);
}

// sin(x) = x + x^3 P(x^2); error 2^-57.6
HELPER double sinPolynomial(double x) {
  double p = 1.5892022226546544e-10;
  p = mad(p, x, -2.5050675831798083e-08);
  p = mad(p, x, 2.7557313165967422e-06);
  p = mad(p, x, -1.9841269828285799e-04);
  p = mad(p, x, 8.3333333333204928e-03);
  return mad(p, x, -1.6666666666666624e-01);
}

// cos(x) = 1 + x^2 P(x^2); error 2^-63.5
HELPER double cosPolynomial(double x) {
  double p = -1.1355042515935036e-11;
  p = mad(p, x, 2.0875632257757659e-09);
  p = mad(p, x, -2.7557313663870474e-07);
  p = mad(p, x, 2.4801587287015252e-05);
  p = mad(p, x, -1.3888888888869994e-03);
  p = mad(p, x, 4.1666666666666574e-02);
  return mad(p, x, -5.0000000000000000e-01);
}

// asin(x) = x + x^3 P(x^2); error 2^-55.9
HELPER double asinPolynomial(double x) {
  const double square = x * x;
  double odd = 3.1912276743895809e-02;
  odd = mad(odd, square, 1.9528310644934720e-02);
  odd = mad(odd, square, 1.2169220576957370e-02);
  odd = mad(odd, square, 1.7359705025863675e-02);
  odd = mad(odd, square, 3.0381959138289592e-02);
  odd = mad(odd, square, 7.5000000003370912e-02);
  double even = -1.6224290312788471e-02;
  even = mad(even, square, 6.5279488790183577e-03);
  even = mad(even, square, 1.3885233562065327e-02);
  even = mad(even, square, 2.2371758026985079e-02);
  even = mad(even, square, 4.4642856828284110e-02);
  return mad(mad(even, x, odd), x, 1.6666666666665408e-01);
}

// atan(x) = x + x^3 P(x^2); error 2^-55.0
HELPER double atanPolynomial(double x) {
  const double square = x * x;
  double odd = 2.2302337176587932e-04;
  odd = mad(odd, square, 3.8559952664036982e-03);
  odd = mad(odd, square, 1.6978111623716579e-02);
  odd = mad(odd, square, 3.4067892210515094e-02);
  odd = mad(odd, square, 4.6739525274488991e-02);
  odd = mad(odd, square, 5.8773081269534858e-02);
  odd = mad(odd, square, 7.6922129440579787e-02);
  odd = mad(odd, square, 1.1111110678875080e-01);
  odd = mad(odd, square, 1.9999999999755180e-01);
  double even = -2.0258620128363206e-05;
  even = mad(even, square, -1.1640776135725590e-03);
  even = mad(even, square, -9.1846059192125500e-03);
  even = mad(even, square, -2.5826887214682823e-02);
  even = mad(even, square, -4.0926437909676885e-02);
  even = mad(even, square, -5.2392341710241312e-02);
  even = mad(even, square, -6.6658604441734715e-02);
  even = mad(even, square, -9.0909012369881706e-02);
  even = mad(even, square, -1.4285714271340968e-01);
  return mad(mad(even, x, odd), x, -3.3333333333331860e-01);
}

// erfc(x) = (1 + x P(x) / 16)^-16; error 2^-52.1
HELPER double erfPolynomial(double x) {
  const double square = x * x;
  double odd = 5.7612178799359918e-12;
  odd = mad(odd, square, 1.4429581935167184e-09);
  odd = mad(odd, square, 7.5682377125652699e-08);
  odd = mad(odd, square, 1.1796584426624381e-06);
  odd = mad(odd, square, 3.5578143710941674e-06);
  odd = mad(odd, square, -2.8717661629360975e-05);
  odd = mad(odd, square, 6.1919242962701134e-05);
  odd = mad(odd, square, 1.6973896224440580e-03);
  odd = mad(odd, square, 2.3842396481070323e-03);
  odd = mad(odd, square, 6.7640850814062792e-01);
  double even = -1.3141311610638890e-13;
  even = mad(even, square, -1.1645148595660767e-10);
  even = mad(even, square, -1.2268810694009073e-08);
  even = mad(even, square, -3.4719440310859308e-07);
  even = mad(even, square, -2.8040067186559167e-06);
  even = mad(even, square, 3.5678578918259901e-06);
  even = mad(even, square, 5.4289666239987138e-05);
  even = mad(even, square, -5.2954895298583013e-04);
  even = mad(even, square, 3.7172038522972554e-03);
  even = mad(even, square, 1.4860473342343913e-01);
  return mad(mad(even, x, odd), x, 1.1283791670955123e+00);
}

// erfc(x) e^(x^2) (1 + 2x) = 1 + v P(v - 1/2), with v = x / (x + 4); error 2^-54.0
HELPER double erfcPolynomial(double x) {
  const double square = x * x;
  double odd = 2.8752094066113301e-04;
  odd = mad(odd, square, -1.2014666118903526e-02);
  odd = mad(odd, square, 7.1297274885329179e-02);
  odd = mad(odd, square, -2.5977684583451016e-01);
  odd = mad(odd, square, 6.5196543631293946e-01);
  odd = mad(odd, square, -4.0893156412418585e-01);
  odd = mad(odd, square, -5.5370370270423788e+00);
  odd = mad(odd, square, -8.0081236660670641e+00);
  odd = mad(odd, square, -5.1183813330232670e+00);
  odd = mad(odd, square, -1.4904649418644631e+00);
  double even = -1.7645062430969510e-02;
  even = mad(even, square, 5.3082192544864140e-02);
  even = mad(even, square, -1.0148410430100055e-01);
  even = mad(even, square, 1.5142966239398181e-01);
  even = mad(even, square, -6.9999302219026865e-02);
  even = mad(even, square, -7.3405895640070484e-01);
  even = mad(even, square, 2.7808343080480915e+00);
  even = mad(even, square, 7.5259605061144876e+00);
  even = mad(even, square, 7.0035125529087265e+00);
  even = mad(even, square, 3.1039671005497733e+00);
  return mad(mad(even, x, odd), x, 4.6599023725110511e-01);
}

// gamma(x) = x^(x - 1/2) e^-x P(1/x - 1/2); error 2^-53.6
HELPER double gammaPolynomial(double x) {
  const double square = x * x;
  double odd = -1.4301341799395078e-04;
  odd = mad(odd, square, 1.2296313946310572e-04);
  odd = mad(odd, square, 5.1634388963330641e-05);
  odd = mad(odd, square, -2.2729872400911029e-05);
  odd = mad(odd, square, -1.1102379740300853e-04);
  odd = mad(odd, square, -5.8834599392933920e-06);
  odd = mad(odd, square, 3.2489714039261744e-04);
  odd = mad(odd, square, -1.5007353597273711e-04);
  odd = mad(odd, square, -4.5108200853867346e-03);
  odd = mad(odd, square, 2.1278569439857101e-01);
  double even = 1.1546276582435651e-04;
  even = mad(even, square, -1.6142380897667965e-04);
  even = mad(even, square, -4.5667334879799983e-06);
  even = mad(even, square, 7.4895764302620562e-05);
  even = mad(even, square, 9.4097526685745544e-05);
  even = mad(even, square, -1.5211264143162145e-04);
  even = mad(even, square, -3.4487761323672512e-04);
  even = mad(even, square, 1.7429289696618785e-03);
  even = mad(even, square, -2.9537419806367017e-04);
  return mad(mad(even, x, odd), x, 2.6124258370608398e+00);
}

// ln gamma(x) = (x - 1/2) ln x - x + ln(2 pi) / 2 + P(1/x^2) / x; error 2^-52.3
HELPER double logGammaLargePolynomial(double x) {
  const double square = x * x;
  double odd = -1.1389829659854132e-02;
  odd = mad(odd, square, -1.8277543375959449e-03);
  odd = mad(odd, square, -5.9515854526054682e-04);
  odd = mad(odd, square, -2.7777777717111194e-03);
  double even = 1.4635011341086994e-02;
  even = mad(even, square, 4.8757596909461860e-03);
  even = mad(even, square, 8.3833162258506889e-04);
  even = mad(even, square, 7.9364976927054538e-04);
  return mad(mad(even, x, odd), x, 8.3333333333322740e-02);
}

// ln gamma(x) = (x - 1) u P(u), with u = (x - 2) / (x + 2); error 2^-53.7
HELPER double logGammaSmallPolynomial(double x) {
  const double square = x * x;
  double odd = -2.2569760542129452e-01;
  odd = mad(odd, square, 1.3658517502916091e-02);
  odd = mad(odd, square, 5.5244903816657987e-03);
  odd = mad(odd, square, 4.9889222566650406e-03);
  odd = mad(odd, square, 7.2292475953611938e-03);
  odd = mad(odd, square, 1.0824190568262728e-02);
  odd = mad(odd, square, 1.7960457588947844e-02);
  odd = mad(odd, square, 3.4833777778301135e-02);
  odd = mad(odd, square, 8.6060513604212643e-02);
  double even = 8.9335197726521376e-03;
  even = mad(even, square, 1.4547973283452045e-01);
  even = mad(even, square, 1.4700419268630910e-01);
  even = mad(even, square, 1.7381242322718693e-01);
  even = mad(even, square, 2.1055749551122765e-01);
  even = mad(even, square, 2.6725335725597466e-01);
  even = mad(even, square, 3.6658601838967841e-01);
  even = mad(even, square, 5.9074372656852581e-01);
  return mad(mad(even, x, odd), x, 1.6911373403938685e+00);
}

// 2 atanh(s) = 2s + s^3 P(s^2); error 2^-59.5
HELPER double logPolynomial(double x) {
  double p = 1.4795684984079333e-01;
  p = mad(p, x, 1.5314080754590520e-01);
  p = mad(p, x, 1.8183562967168629e-01);
  p = mad(p, x, 2.2222198603690801e-01);
  p = mad(p, x, 2.8571428742033295e-01);
  p = mad(p, x, 3.9999999999416647e-01);
  return mad(p, x, 6.6666666666667340e-01);
}
