package dev.spar.adapters.parquet;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.source.RowTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a scan's tests on one morsel. A field is decoded only for the rows that have passed so far,
 * and not at all for a test that its dictionary can take in its place.
 */
final class MorselFilter {
  private final Morsel morsel;
  private final TestOrder order;
  private final List<RowTest> waiting;
  private final @Nullable Column[] decoded;

  /** The rows that have passed so far; null for all. */
  private int @Nullable [] alive;

  MorselFilter(Morsel morsel, TestOrder order) {
    this.morsel = morsel;
    this.order = order;
    waiting = new ArrayList<>(order.filter().tests());
    decoded = new Column[morsel.shape().size()];
  }

  /** Tests that cannot fail go first, in any order. So the others never meet more rows. */
  Batch passing() {
    for (int number : order.strictestFirst()) {
      RowTest test = order.filter().tests().get(number);
      int tested = count();
      int[] passed = tested > 0 && order.suitsDictionary(number) ? byCodes(test, number) : null;
      passed = passed == null && tested > 0 && !test.mayFail() ? byValues(test) : passed;
      if (passed != null) {
        order.note(number, tested, passed.length);
        keep(test, passed);
      }
    }
    while (!waiting.isEmpty() && count() > 0) {
      keep(waiting.get(0), byValues(waiting.get(0)));
    }
    Shape kept = morsel.shape().only(order.filter().kept());
    return Batch.of(new Seq(morsel.table(kept, alive, decoded).column()));
  }

  private int count() {
    return alive == null ? morsel.size() : alive.length;
  }

  private int[] byValues(RowTest test) {
    return test.passing(morsel.table(morsel.shape().only(test.fields()), alive, decoded));
  }

  /** Null if the field has no dictionary that is worth testing, or the test fails on it. */
  private int @Nullable [] byCodes(RowTest test, int number) {
    Shape tested = morsel.shape().only(test.fields());
    int field = morsel.shape().indexOf(tested.name(0));
    Page dictionary = morsel.dictionaryOf(field);
    if (dictionary == null || dictionary.size() > count() / 2) {
      return null;
    }
    // Null is tested too, and comes first, since its code is -1.
    Column values = dictionary.entries().values().gather(Ints.range(-1, dictionary.size()));
    int[] passing;
    try {
      Seq entries = morsel.run().table(tested, new Column[] {values}, values.size());
      passing = test.passing(entries);
    } catch (SplException failure) {
      if (failure.code() == ErrorCode.CANCELLED) {
        throw failure;
      }
      order.noteFailureOnDictionary(number);
      return null;
    }
    if (passing.length == 0 || passing.length == values.size()) {
      return Ints.range(0, passing.length == 0 ? 0 : count());
    }
    byte[] passes = new byte[values.size()];
    for (int entry : passing) {
      passes[entry] = 1;
    }
    return morsel.withCodes(field, alive, passes);
  }

  /**
   * @param passed places among the rows that were alive, which it takes over
   */
  private void keep(RowTest test, int[] passed) {
    waiting.removeIf(each -> each == test);
    if (passed.length == count()) {
      return;
    }
    for (int field = 0; field < decoded.length; field++) {
      Column values = decoded[field];
      decoded[field] = values != null && isStillRead(field) ? values.gather(passed) : null;
    }
    int[] before = alive;
    for (int row = 0; before != null && row < passed.length; row++) {
      passed[row] = before[passed[row]];
    }
    alive = passed;
  }

  private boolean isStillRead(int field) {
    String name = morsel.shape().name(field);
    Set<String> kept = order.filter().kept();
    return kept == null
        || kept.contains(name)
        || waiting.stream().anyMatch(test -> test.fields().contains(name));
  }
}
