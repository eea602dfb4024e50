package dev.spar.core.key;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.LogicalColumn;
import dev.spar.core.data.Ranks;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** Finds where neighbouring keys differ. */
public final class KeyChanges {
  private KeyChanges() {}

  /**
   * Sets to 1 the flag of each row but the first whose key differs from the one before.
   *
   * @param codes whether keys follow the rule for {@link Codes}
   */
  public static void mark(Column key, boolean codes, byte[] differs) {
    Type type = key.type();
    if (key instanceof LogicalColumn logical) {
      mark(logical.physical(), codes, differs);
    } else if (key instanceof WordColumn column && type != Type.OTHER && type != Type.FLOAT) {
      long[] words = column.words();
      for (int row = 1; row < differs.length; row++) {
        long difference = words[row] ^ words[row - 1];
        differs[row] |= (byte) ((difference | -difference) >>> 63);
      }
      markNulls(column, differs);
    } else if (key instanceof WordColumn column && type == Type.FLOAT) {
      long[] words = column.words();
      for (int row = 1; row < differs.length; row++) {
        if (Ranks.of(words[row], true) != Ranks.of(words[row - 1], true)) {
          differs[row] = 1;
        }
      }
      markNulls(column, differs);
    } else if (key instanceof CodedColumn column && type != Type.SEQUENCE) {
      Strings text = column.pool() instanceof Strings strings ? strings : null;
      for (int row = 1; row < differs.length; row++) {
        int code = column.code(row);
        int last = column.code(row - 1);
        if (code != last && (text == null || (code | last) < 0 || !text.same(code, last))) {
          differs[row] = 1;
        }
      }
    } else {
      for (int row = 1; row < differs.length; row++) {
        if (!match(key.get(row), key.get(row - 1), codes)) {
          differs[row] = 1;
        }
      }
    }
  }

  private static void markNulls(Column key, byte[] differs) {
    for (int row = 1, end = key.mayHold(Type.NULL) ? differs.length : 0; row < end; row++) {
      if (key.isNull(row) != key.isNull(row - 1)) {
        differs[row] = 1;
      }
    }
  }

  public static boolean match(@Nullable Object a, @Nullable Object b, boolean codes) {
    return codes ? Codes.match(a, b) : Values.equal(a, b);
  }
}
