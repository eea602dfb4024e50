package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.job.Job;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a sort, of which there is at least one.
 *
 * @param locale whose collation orders strings, if any
 */
public record SortKeys(List<SortKey> keys, @Nullable Locale locale) {
  /** Keys that all go the same way. */
  public static SortKeys of(List<MemberExpr> values, boolean descend, boolean nullsLast) {
    List<SortKey> keys = new ArrayList<>(values.size());
    for (MemberExpr value : values) {
      keys.add(SortKey.of(value, descend, nullsLast));
    }
    return new SortKeys(keys, null);
  }

  public Ordering ordering() {
    Direction[] directions = new Direction[keys.size()];
    for (int i = 0; i < directions.length; i++) {
      directions[i] = keys.get(i).direction();
    }
    return new Ordering(directions, locale);
  }

  public List<MemberExpr> expressions() {
    MemberExpr[] values = new MemberExpr[keys.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = keys.get(i).value();
    }
    return Arrays.asList(values);
  }

  /** The members' indexes, in sorted order. */
  public int[] sort(Seq members, Job job) {
    int count = members.size();
    return ordering().sort(values(members), count, job);
  }

  Column[] values(Batch batch) {
    return checked(Loops.values(batch, expressions()));
  }

  Column[] values(Seq members) {
    return checked(Loops.values(members, expressions()));
  }

  Column[] checked(Column[] values) {
    for (int i = 0; i < values.length; i++) {
      keys.get(i).check(values[i]);
    }
    return values;
  }

  @Override
  public String toString() {
    String text = keys.stream().map(SortKey::toString).collect(Collectors.joining(", "));
    return locale == null ? text : text + "; " + locale;
  }
}
