package dev.spar.core.key;

import dev.spar.core.data.ParallelOwner;

/** Hands out ids, to several tables if they share it. */
class IdCounter {
  int next;

  /** How many rows are being added, which says how large an array is worth allocating. */
  int incoming;

  /** Who may share in adding them. */
  transient ParallelOwner threads = ParallelOwner.ALONE;

  final int size() {
    return next;
  }
}
