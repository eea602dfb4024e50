package dev.spar.core.key;

/** Hands out ids, to several tables if they share it. */
class IdCounter {
  int next;

  /** How many rows are being added, which says how large an array is worth allocating. */
  int incoming;

  final int size() {
    return next;
  }
}
