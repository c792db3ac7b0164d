// Local alignment of one query against many reads of uneven length, each with its row of scores in private memory.
//! let N 240 6000 600000
//! buffer query uchar 48 random 0 4
//! buffer reads uchar N*64 random 0 4
//! buffer lengths int N random 40 65
//! buffer substitution int 16 random -3 4
//! buffer scores int N zero
//! launch align N 60 query 48 reads lengths substitution scores 2
//! check scores 0
#define MAX_QUERY 64
#define READ_PITCH 64
kernel void align(constant uchar* query, int query_length, global const uchar* reads, global const int* lengths,
                  constant int* substitution, global int* scores, int gap) {
  int id = get_global_id(0);
  global const uchar* read = reads + id * READ_PITCH;
  short row[MAX_QUERY + 1];
  for (int j = 0; j <= query_length; j++) row[j] = 0;
  int best = 0;
  for (int i = 0; i < lengths[id]; i++) {
    int diagonal = 0;
    for (int j = 1; j <= query_length; j++) {
      int score = diagonal + substitution[read[i] * 4 + query[j - 1]];
      score = max(max(score, 0), max(row[j], row[j - 1]) - gap);
      diagonal = row[j];
      row[j] = score;
      if (score > best) best = score;
    }
  }
  scores[id] = best;
}
