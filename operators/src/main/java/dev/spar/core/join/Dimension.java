package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import java.util.List;

/** What {@code switch} and {@code P.join} look values up in. Each key occurs in it at most once. */
public sealed interface Dimension permits TableDimension, FileDimension {
  /** What its members are matched on; none for their key. */
  List<MemberExpr> keys();

  /** Gets ready for one pass. */
  Finder open(Execution run);

  /** Looks up a batch of keys. */
  interface Finder {
    Matches find(Column[] keys, int count);

    /** Gives up what it holds for the pass. */
    default void close() {}
  }

  /**
   * @param rows for each key, the position of its match among the members, or -1
   */
  record Matches(Seq members, int[] rows) {
    /** The matching members, and nulls. */
    Column column() {
      return members.column().gatherShared(rows);
    }

    Matches at(int[] places) {
      return new Matches(members, RowNumbers.at(rows, places));
    }
  }
}
