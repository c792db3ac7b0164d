// A particle system as an array of structs: drag, bounces, and rebirth from a hash when a particle dies.
//! let N 1000 200000 12000000
//! buffer particles float N*8 random 0 1
//! launch advance N 100 particles N 0.02 16
//! check particles 1e-2
typedef struct {
  float x, y, z;
  float vx, vy, vz;
  float life, mass;
} Particle;
float random_unit(uint* state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  *state ^= *state << 5;
  return (*state >> 8) / 16777216.0f;
}
kernel void advance(global Particle* particles, uint count, float dt, int steps) {
  size_t id = get_global_id(0);
  if (id >= count) return;
  Particle p = particles[id];
  uint seed = (uint)id * 2654435761u + 1;
  for (int step = 0; step < steps; step++) {
    p.life -= dt;
    if (p.life <= 0.0f) {
      float angle = 2.0f * M_PI_F * random_unit(&seed);
      p.x = p.y = p.z = 0.0f;
      p.vx = cos(angle), p.vy = 4.0f + random_unit(&seed), p.vz = sin(angle);
      p.life = 1.0f + random_unit(&seed);
      continue;
    }
    float drag = 0.1f * length((float3)(p.vx, p.vy, p.vz)) / (p.mass + 0.5f);
    p.vx -= drag * p.vx * dt;
    p.vy -= (drag * p.vy + 9.81f) * dt;
    p.vz -= drag * p.vz * dt;
    p.x += p.vx * dt, p.y += p.vy * dt, p.z += p.vz * dt;
    if (p.y < 0.0f) p.y = -p.y, p.vy *= -0.6f;
  }
  particles[id] = p;
}
