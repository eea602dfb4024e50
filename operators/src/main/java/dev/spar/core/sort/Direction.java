package dev.spar.core.sort;

/** Which way one key sorts, and where its nulls go. */
public enum Direction {
  ASCENDING(false, false),
  ASCENDING_NULLS_LAST(false, true),
  DESCENDING(true, true),
  DESCENDING_NULLS_FIRST(true, false);

  private final boolean descends;
  private final boolean nullsLast;

  Direction(boolean descends, boolean nullsLast) {
    this.descends = descends;
    this.nullsLast = nullsLast;
  }

  public static Direction of(boolean descends, boolean nullsLast) {
    if (descends) {
      return nullsLast ? DESCENDING : DESCENDING_NULLS_FIRST;
    }
    return nullsLast ? ASCENDING_NULLS_LAST : ASCENDING;
  }

  public boolean descends() {
    return descends;
  }

  public boolean nullsLast() {
    return nullsLast;
  }
}
