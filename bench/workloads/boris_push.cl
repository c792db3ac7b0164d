// Charged particles as an array of seven-double structs, copied whole and pushed through a magnetic mirror.
//! let N 1000 250000 16000000
//! buffer particles double N*7 random -1 1
//! launch push N 125 particles 8 0.01
//! check particles 1e-10
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct {
  double x, y, z;
} Vector;
typedef struct {
  Vector position, velocity;
  double charge;
} Particle;
Vector add_scaled(Vector a, double s, Vector b) {
  return (Vector){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}
Vector outer(Vector a, Vector b) {
  return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
void advance(Particle* p, double dt) {
  Vector r = p->position;
  double k = 0.5 * dt * p->charge;
  Vector t = {-k * r.x * r.z, -k * r.y * r.z, k * (1.0 + r.z * r.z)};
  Vector turned = add_scaled(p->velocity, 1.0, outer(p->velocity, t));
  p->velocity = add_scaled(p->velocity, 2.0 / (1.0 + t.x * t.x + t.y * t.y + t.z * t.z), outer(turned, t));
  p->position = add_scaled(r, dt, p->velocity);
}
kernel void push(global Particle* particles, int steps, float dt) {
  Particle p = particles[get_global_id(0)];
  for (int s = 0; s < steps; s++) advance(&p, dt);
  particles[get_global_id(0)] = p;
}
