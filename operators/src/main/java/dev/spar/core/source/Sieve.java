package dev.spar.core.source;

import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Filters that a source runs itself, so as to decode most fields only for the rows that pass.
 *
 * @param tests each of which must meet only the rows that passed those before it
 * @param kept the fields that are read afterwards, or null for all
 */
public record Sieve(List<RowTest> tests, @Nullable Set<String> kept) {
  /** The fields that any test reads. */
  public Set<String> tested() {
    Set<String> fields = new HashSet<>();
    tests.forEach(test -> fields.addAll(test.fields()));
    return fields;
  }

  /** The rows that pass, of a table of the tested fields. */
  public int[] passing(Seq table) {
    int[] rows = Ints.range(0, table.size());
    for (RowTest test : tests) {
      int[] passed = test.passing(rows.length == table.size() ? table : table.gather(rows));
      for (int i = 0; i < passed.length; i++) {
        passed[i] = rows[passed[i]];
      }
      rows = passed;
    }
    return rows;
  }

  @Override
  public String toString() {
    return "keeping " + tests.stream().map(String::valueOf).collect(Collectors.joining(" and "));
  }
}
