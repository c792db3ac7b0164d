/* OpenMP's pragmas are ignored, so every team has one thread. */
#pragma once

int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_num_procs(void);
int omp_in_parallel(void);
void omp_set_num_threads(int count);
double omp_get_wtime(void);
