package dev.spar.core.key;

import java.util.Arrays;

/** The ids of keys that a table of their own has numbered in another way. */
final class IdsByCode {
  private int[] idsPlusOne = {};

  /** -1 if the code is negative, or has no id. */
  int get(int code) {
    return code >= 0 && code < idsPlusOne.length ? idsPlusOne[code] - 1 : -1;
  }

  /** Likewise, but if it is {@code adding} a code without an id takes the counter's next. */
  int get(int code, boolean adding, IdCounter counter) {
    int id = get(code);
    if (id < 0 && adding) {
      id = counter.next++;
      set(code, id);
    }
    return id;
  }

  void set(int code, int id) {
    makeRoom(code + 1);
    idsPlusOne[code] = id + 1;
  }

  void makeRoom(int codes) {
    if (codes > idsPlusOne.length) {
      idsPlusOne =
          Arrays.copyOf(idsPlusOne, Math.max(codes, Math.max(8, idsPlusOne.length * 5 / 4)));
    }
  }

  long bytes() {
    return (long) Integer.BYTES * idsPlusOne.length;
  }
}
