package dev.spar.core.group;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.ParallelOwner;
import dev.spar.core.data.Strings;
import dev.spar.core.key.KeyTable;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds the groups of rows. A text key such as a customer's name often follows from the other keys,
 * and comes from a join as codes into one pool. It is then not hashed: it is only compared with
 * that of the group's first row, until one differs.
 */
final class GroupIds {
  /** A key that has so far followed from the hashed ones. */
  private static final class Follower {
    final int key;
    final Strings pool;
    int[] codeOfGroup = {};

    Follower(int key, Strings pool) {
      this.key = key;
      this.pool = pool;
    }

    /** Notes the codes of the groups from {@code known} on, which are new. */
    boolean follows(CodedColumn text, int[] groups, int known, int groupCount) {
      if (codeOfGroup.length < groupCount) {
        codeOfGroup = Arrays.copyOf(codeOfGroup, groupCount + groupCount / 2);
      }
      int[] codes = text.codes();
      for (int row = 0, next = known; row < groups.length; row++) {
        if (groups[row] == next) {
          codeOfGroup[next++] = codes[row];
        } else if (differ(codeOfGroup[groups[row]], codes[row])) {
          return false;
        }
      }
      return true;
    }

    private boolean differ(int a, int b) {
      return a != b && ((a | b) < 0 || !pool.same(a, b));
    }
  }

  /** One row in so many of the first batch is tried first. */
  private static final int TRIAL_SHARE = 32;

  private final boolean matchesCodes;
  private final int keyCount;
  private final IntFunction<Column> heldKeys;
  private final List<Follower> followers = new ArrayList<>();
  private int[] hashed;
  private KeyTable table;
  private int size;

  /**
   * @param heldKeys gives one key of all the groups that earlier calls have found
   */
  GroupIds(Grouping by, IntFunction<Column> heldKeys) {
    this.heldKeys = heldKeys;
    matchesCodes = by.matchesCodes();
    keyCount = by.fields().size();
    hashed = Ints.range(0, keyCount);
    table = by.newTable();
  }

  /** For just one call of {@link #add}. */
  GroupIds(Grouping by) {
    this(by, key -> Column.empty());
  }

  /** The group of each row; new keys get the next numbers. */
  int[] add(Column[] keys, int count, ParallelOwner threads) {
    if (size == 0 && count > Thresholds.GROUP_SAMPLE_ROWS) {
      chooseFollowers(keys, count);
    }
    int[] groups =
        followers.isEmpty()
            ? table.add(keys, count, threads)
            : addWithFollowers(keys, count, threads);
    size = table.size();
    return groups;
  }

  private int[] addWithFollowers(Column[] keys, int count, ParallelOwner threads) {
    // A held record may be a copy, so it could not be hashed again.
    boolean scalars = Arrays.stream(keys).allMatch(key -> key.type().isScalar());
    drop(
        each ->
            !(scalars && keys[each.key] instanceof CodedColumn text && text.pool() == each.pool));
    while (true) {
      int[] groups = table.add(hashedOf(key -> keys[key]), count, threads);
      Follower stray =
          followers.stream()
              .filter(
                  each -> !each.follows((CodedColumn) keys[each.key], groups, size, table.size()))
              .findFirst()
              .orElse(null);
      if (stray == null) {
        return groups;
      }
      drop(each -> each == stray);
    }
  }

  /** The group of each row, or -1. */
  int[] find(Column[] keys, int count) {
    drop(each -> true);
    return table.find(keys, count);
  }

  /** Whether many threads may {@link #find} keys at once, at no more cost than adding them. */
  boolean isQuickToSearch() {
    return followers.isEmpty() && !table.outgrowsCache();
  }

  int size() {
    return size;
  }

  /** See {@link KeyTable#outgrowsCache}. */
  boolean outgrowsCache() {
    return table.outgrowsCache();
  }

  /** See {@link KeyTable#firstRows}. */
  int[] firstRows(int[] groups, int sizeBefore) {
    return table.firstRows(groups, sizeBefore);
  }

  long bytes() {
    return table.bytes() + (long) Integer.BYTES * followers.size() * size;
  }

  private void chooseFollowers(Column[] keys, int count) {
    for (int key = 1; key < keyCount; key++) {
      if (keys[key] instanceof CodedColumn text
          && text.pool() instanceof Strings pool
          && pool.size() > Thresholds.FOLLOWING_KEY_STRINGS) {
        followers.add(new Follower(key, pool));
      }
    }
    if (!followers.isEmpty()) {
      rebuild();
      // Most that do not follow show it soon, while starting again costs little.
      addWithFollowers(keys, count / TRIAL_SHARE, ParallelOwner.ALONE);
      rebuild();
    }
  }

  private void drop(Predicate<Follower> unfit) {
    if (followers.removeIf(unfit)) {
      rebuild();
    }
  }

  /** The groups differ in the hashed keys, so each gets its old number. */
  private void rebuild() {
    hashed =
        IntStream.range(0, keyCount)
            .filter(key -> followers.stream().noneMatch(each -> each.key == key))
            .toArray();
    table = new KeyTable(hashed.length, matchesCodes);
    if (size > 0) {
      table.add(hashedOf(heldKeys), size);
    }
  }

  private Column[] hashedOf(IntFunction<Column> columns) {
    Column[] picked = new Column[hashed.length];
    Arrays.setAll(picked, i -> columns.apply(hashed[i]));
    return picked;
  }
}
