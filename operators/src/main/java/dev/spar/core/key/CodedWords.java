package dev.spar.core.key;

import dev.spar.core.data.ParallelOwner;
import dev.spar.core.data.WordColumn;
import java.util.function.IntUnaryOperator;
import java.util.function.LongPredicate;

/**
 * Ids of floats, or of datetimes. A few of those are the same key as an integer or a date, whose
 * table has its id. So a batch of words first gets codes, all at once, and then the codes get ids.
 */
final class CodedWords extends IdCounter {
  private final IdCounter owner;
  private final LongIds codes = new LongIds(this);
  private final IdsByCode idByCode = new IdsByCode();

  CodedWords(IdCounter owner) {
    this.owner = owner;
  }

  /** For a word that is no other table's key. */
  int id(long word, boolean adding) {
    return idByCode.get(codes.id(word, adding), adding, owner);
  }

  /**
   * @param isOwn whether a word is no other table's key
   * @param single finds the id of any row, by itself
   */
  void ids(
      WordColumn column, int[] ids, boolean adding, LongPredicate isOwn, IntUnaryOperator single) {
    long[] words = column.words();
    if (adding) {
      incoming = ids.length;
      threads = owner.threads;
      codes.ids(words, ids, true);
      threads = ParallelOwner.ALONE;
      idByCode.makeRoom(size());
    } else {
      codes.ids(words, ids, false);
    }
    for (int row = 0; row < ids.length; row++) {
      int code = ids[row];
      int id = column.isNull(row) ? single.applyAsInt(row) : idByCode.get(code);
      if (id < 0 && !column.isNull(row)) {
        id = isOwn.test(words[row]) ? idByCode.get(code, adding, owner) : single.applyAsInt(row);
        if (adding) {
          idByCode.set(code, id);
        }
      }
      ids[row] = id;
    }
  }

  boolean outgrowsCache() {
    return codes.outgrowsCache();
  }

  long bytes() {
    return codes.bytes() + idByCode.bytes();
  }
}
